#!/usr/bin/env python3
"""Prints the tables of docs/performance.md and docs/contributing.md.

usage: performance.py BUILD_DIR [WORKLOADS.tsv]

BUILD_DIR is a Release build of the target `benchmarks`. All problems come from seeded generators and from
examples/layers.tsv, unless WORKLOADS takes the place of the latter. The counts need valgrind and objdump.
"""

import csv
import io
import math
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile
import time

import compiled
import instructions

CORES = {"dav_2201": 48, "dav_3510": 64}
RUNS = [(soc, policy) for soc in CORES for policy in ("reference", "balanced")]
MAX_ELEMS = 1 << 24


def read(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def write(rows, path):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return path


def elems(shape):
    return 1 if shape == "scalar" else math.prod(map(int, shape.split("x")))


def width(dtype):
    return 1 if dtype == "bool" else int(re.search(r"\d+", dtype).group()) // 8


def percentile_90(values):
    return sorted(values)[math.ceil(0.9 * len(values)) - 1]


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")


def simulate(build, table, soc, policy):
    """The measures of each large multi-axis row, and the verifier's elements a second."""
    start = time.monotonic()
    output = subprocess.run(
        [build / "brctile", "batch", table, "--soc", soc, "--policy", policy, "--verify",
         "--verify-limit", str(MAX_ELEMS)], check=True, capture_output=True, text=True).stdout
    seconds = time.monotonic() - start
    measured, verified = [], 0
    for row, plan in zip(read(table.read_text(encoding="utf-8")), read(output)):
        if plan["verified"] != "pass":
            continue
        total = elems(plan["output"])
        verified += total
        shapes = row["inputs"].split(";")
        widths = [width(dtype) for dtype in row["in_dtypes"].split(";")]
        widths *= len(shapes) // len(widths)
        out_width = width(row["out_dtype"]) if row.get("out_dtype") else widths[0]
        if "x" not in plan["dims"] or total * max(*widths, out_width) < 4096 * CORES[soc]:
            continue
        least = sum(elems(shape) * size for shape, size in zip(shapes, widths)) + total * out_width
        moved = int(plan["gm_read_bytes"]) + int(plan["gm_write_bytes"])
        measured.append({
            "id": plan["id"],
            "traffic": moved / least,
            "imbalance": int(plan["busiest_core_elems"]) * CORES[soc] / total,
            "per_call": moved / int(plan["calls"]),
            "per_burst": moved / int(plan["gm_bursts"]),
            "per_cycle": moved / max(int(plan["expand_cycles"]), 1)})
    return measured, verified / seconds


def worst_share(row: dict[str, float]) -> float:
    """The lowest of a row's three measures, as a share of its bound."""
    return min(row["per_call"] / 512, row["per_burst"] / 128, row["per_cycle"] / 18)


def print_quality(build: pathlib.Path, table: pathlib.Path) -> None:
    summary = []
    for soc, policy in RUNS:
        rows, speed = simulate(build, table, soc, policy)
        imbalances = [row["imbalance"] for row in rows]
        shares = [worst_share(row) for row in rows]
        summary.append([
            soc, policy, len(rows),
            f"{statistics.geometric_mean(row['traffic'] for row in rows):.3f}",
            f"{percentile_90(imbalances):.3f}", f"{max(imbalances):.3f}",
            sum(share < 1 for share in shares), f"{min(shares):.2f}", f"{speed / 1e6:.0f}"])
    print_table(f"Plan quality: {table.name}",
                ["SoC", "Policy", "Rows", "Traffic", "Imbalance, p90", "Imbalance, worst",
                 "Rows that miss a bound", "Worst load",
                 "Million elements verified a second"], summary)


def valgrind(scratch, *arguments):
    return subprocess.run(["valgrind", *arguments], check=True, capture_output=True, text=True,
                          cwd=scratch).stderr


def planning_cost(build, scratch, rows, soc, policy):
    """Instructions a plan at each scale; allocations and nanoseconds for the rows as they are."""
    # DAV_2201 refuses a forced NDDMA at once, which would flatter the mean.
    rows = [{**row, "soc": soc, "force": row.get("force", "") if soc == "dav_3510" else ""}
            for row in rows]

    def bench(scale):
        table = write([enlarged(row, scale) for row in rows], scratch / "rows.tsv")
        return [build / "brctile_bench", table, policy]

    def count(scale):
        counted = valgrind(scratch, "--tool=callgrind", "--toggle-collect=*plan_all*",
                           *bench(scale), "1")
        return round(int(re.search(r"Collected : (\d+)", counted).group(1)) / len(rows))

    before, after = (int(re.search(r"([\d,]+) allocs", valgrind(scratch, *bench(1), passes))
                         .group(1).replace(",", "")) for passes in ("1", "2"))
    timed = subprocess.run([*bench(1), str(1_000_000 // len(rows))], check=True,
                           capture_output=True, text=True).stdout
    return [*map(count, (1, 1000, 10**6)), f"{(after - before) / len(rows):g}",
            f"{float(re.search(r'([0-9.]+) ns', timed).group(1)):.0f}"]


def enlarged(row, factor):
    """The same row with its outermost real axis `factor` times as long."""
    columns = {name: [[] if shape == "scalar" else list(map(int, shape.split("x")))
                      for shape in row[name].split(";")]
               for name in ("inputs", "output") if row.get(name)}
    shapes = [shape for column in columns.values() for shape in column]
    depth = max((len(shape) - axis for shape in shapes for axis, extent in enumerate(shape)
                 if extent != 1), default=0)
    for shape in shapes:
        if 0 < depth <= len(shape) and shape[-depth] != 1:
            shape[-depth] *= factor
    return {**row, **{name: ";".join("x".join(map(str, shape)) or "scalar" for shape in column)
                      for name, column in columns.items()}}


def print_planning_cost(build: pathlib.Path, scratch: pathlib.Path,
                        tables: dict[str, pathlib.Path]) -> None:
    print_table("make_plan",
                ["Buffers", "SoC", "Policy", "Instructions", "1000 times larger",
                 "10^6 times larger", "Allocations", "ns"],
                [[name, *run, *planning_cost(build, scratch, read(path.read_text("utf-8")), *run)]
                 for name, path in tables.items() for run in RUNS])


def print_instructions(build: pathlib.Path, workloads: pathlib.Path) -> None:
    print_table("The whole host call", ["Operator", *CORES],
                [[form, *(instructions.host_call(build, workloads, soc, form) for soc in CORES)]
                 for form in ("plain", "formula", "adamw")])
    print_table("The kernel's own instructions", ["Add", "Form", "One tile", "Each further tile"],
                [[shapes, form, *instructions.kernel_work(build, shapes, form)]
                 for shapes in ("dense", "scalar", "bias")
                 for form in ("step", "formula", "one_axis")
                 if (shapes, form) != ("bias", "one_axis")])


def print_cycles(build: pathlib.Path) -> None:
    rows = read(subprocess.check_output([build / "brctile_formula_cycles"], text=True))
    print_table("Cycles for 64 elements",
                ["Formula", "Type", "Memory, dav_2201", "Vector unit, dav_2201", "Memory, dav_3510",
                 "Vector unit, dav_3510", "The same with register loops"],
                [row.values() for row in rows])
    examples = [row for row in rows if "," not in row["formula"]]
    print_table(f"Of {len(examples)} example formulas, the vector unit bounds",
                [*CORES, "dav_3510 with register loops"],
                [[sum(float(row[column]) > float(row[f"memory_{column[-4:]}"]) for row in examples)
                  for column in ("calls_2201", "calls_3510", "loops_3510")]])


def print_rows(build: pathlib.Path) -> None:
    rows = read(subprocess.check_output([build / "brctile_row_cycles"], text=True))
    print_table("Cycles for 64 elements, with rows", list(rows[0]), [row.values() for row in rows])


def print_layouts(build: pathlib.Path) -> None:
    rows = read(subprocess.check_output([build / "brctile_layouts"], text=True))
    print_table("Changes of layout", list(rows[0]), [row.values() for row in rows])
    planned, counts = instructions.callgrind(build / "brctile_layouts", "plans")
    print(f"\nmake_plan takes {sum(counts.values()) // int(planned)} instructions for one of those.")


def print_compiled(scratch: pathlib.Path) -> None:
    print_table("The kernel's code, in bytes", ["Tiling data", *CORES],
                [[tiling, *(compiled.code_bytes(scratch, arch, tiling) for arch in (2201, 3510))]
                 for tiling in ("TilingData", "OneAxisTilingData")])
    print_table("What a formula kernel adds to the compile time", ["Level", "Seconds"],
                [[level, f"{compiled.added_seconds(scratch, level):.1f}"]
                 for level in ("-O0", "-O2")])


def generated(build: pathlib.Path, scratch: pathlib.Path, buffers: str,
              first_seed: int = 0) -> pathlib.Path:
    path = scratch / f"random_{buffers}.tsv"
    path.write_bytes(
        subprocess.check_output([build / "brctile_generate", buffers, "400", str(first_seed)]))
    return path


def main() -> None:
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    build, *tables = (pathlib.Path(argument).resolve() for argument in sys.argv[1:])
    layers = pathlib.Path(__file__).resolve().parents[2] / "examples/layers.tsv"
    workloads = tables[0] if tables else layers
    with tempfile.TemporaryDirectory() as folder:
        scratch = pathlib.Path(folder)
        print_instructions(build, workloads)
        print_cycles(build)
        print_rows(build)
        print_layouts(build)
        print_compiled(scratch)
        print_quality(build, workloads)
        # The planner is tuned on the first 400 seeds, so its quality is measured on others.
        print_quality(build, generated(build, scratch, "derived", first_seed=400))
        print_planning_cost(build, scratch,
                            {"given": generated(build, scratch, "given"), "derived": workloads})


if __name__ == "__main__":
    main()
