"""Measures how large a kernel's code is, and how long it takes to compile."""

import os
import pathlib
import re
import subprocess
import time

import instructions

ROOT = pathlib.Path(__file__).resolve().parents[2]


def compile_kernel(target: pathlib.Path, *flags: str) -> float:
    """Compiles one_kernel.cpp, and gives the seconds that it took."""
    start = time.monotonic()
    subprocess.run([os.environ.get("CXX", "c++"), "-std=c++17", f"-I{ROOT}/include",
                    f"-I{ROOT}/include/brctile/sim", *flags, "-c",
                    ROOT / "tests/bench/one_kernel.cpp", "-o", target], check=True)
    return time.monotonic() - start


def added_seconds(scratch: pathlib.Path, level: str) -> float:
    """What a formula kernel for both architectures adds to an empty test: the best of three."""
    def best(*flags: str) -> float:
        return min(compile_kernel(scratch / "timed.o", level, *flags) for _ in range(3))

    return best("-DBRCTILE_BENCH_TILING=TilingData") - best()


def code_bytes(scratch: pathlib.Path, arch: int, tiling: str) -> int:
    """The bytes of the instructions that belong to the kernel's own source lines."""
    target = scratch / "sized.o"
    compile_kernel(target, "-O2", "-g", f"-D__NPU_ARCH__={arch}", f"-DBRCTILE_BENCH_TILING={tiling}")
    listing = subprocess.check_output(["objdump", "-dlw", target], text=True)
    total, own, in_rules = 0, False, False
    for line in listing.splitlines():
        if line.endswith(">:"):  # Only the simulator tests the rules of tiling data.
            in_rules = re.search("check_tiling|TilingRules|suits|geometry_of", line) is not None
        elif line.startswith("/"):
            own = not in_rules and instructions.is_kernel_source(os.path.normpath(line))
        elif own and (code := re.match(r" *[0-9a-f]+:\t((?:[0-9a-f]{2} )+)", line)):
            total += len(code.group(1).split())
    return total
