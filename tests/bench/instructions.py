"""Counts the instructions of the whole host call and of the kernel, with callgrind."""

import os
import pathlib
import re
import subprocess
import tempfile


def callgrind(*command: object) -> tuple[str, dict[str, int]]:
    """A program's output, and the instructions inside its counted_ functions by source file."""
    with tempfile.TemporaryDirectory() as scratch:
        profile = pathlib.Path(scratch) / "profile"
        output = subprocess.run(
            ["valgrind", "--tool=callgrind", "--toggle-collect=*counted_*", "--compress-strings=no",
             "--toggle-collect=*sim::detail::check_tiling*",  # The simulator's work, in shared code.
             f"--callgrind-out-file={profile}", *map(str, command)],
            check=True, capture_output=True, text=True).stdout
        lines = profile.read_text(encoding="utf-8").splitlines()
    counts: dict[str, int] = {}
    source = ""
    for previous, line in zip(lines, lines[1:]):
        if line.startswith(("fl=", "fi=", "fe=")):
            source = os.path.normpath(line[3:])
        # The line after a call holds the callee's instructions, which have their own lines too.
        elif re.fullmatch(r"[-+*\d]+ \d+", line) and not previous.startswith("calls="):
            counts[source] = counts.get(source, 0) + int(line.split()[1])
    return output, counts


def is_kernel_source(path: str) -> bool:
    return "/include/brctile/" in path and not re.search("/include/brctile/(sim|check)/", path)


def host_call(build: pathlib.Path, table: pathlib.Path, soc: str, form: str) -> int:
    output, counts = callgrind(build / "brctile_host_call", table, soc, form)
    return round(sum(counts.values()) / int(output.split()[0]))


def kernel_work(build: pathlib.Path, shapes: str, form: str) -> tuple[int, int]:
    """The kernel's own instructions for a launch of one tile, and for each further tile."""
    def launch(size: int) -> tuple[int, int]:
        output, counts = callgrind(build / "brctile_kernel_work", shapes, form, size)
        return int(output.split()[0]), sum(
            count for source, count in counts.items() if is_kernel_source(source))

    (few, first), (many, total) = launch(1), launch(41)
    if few != 1:
        raise ValueError(f"the smaller launch has {few} tiles; expected 1")
    return first, round((total - first) / (many - 1))
