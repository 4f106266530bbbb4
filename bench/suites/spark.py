"""Rewritten cells on Spark

Each time is for building the frame and collecting its ten rows, on a warm local session with
Spark's default tuning. The rewrites are whatever `withcolumns fix` makes of these two loops, and
every run's columns and rows are compared with those of a hand-written `withColumns`. "Helper" is
the second loop with `--helper inline`.

```python
for i in range(700):  # proven
    df = df.withColumn(f"c{i}", F.col("x") + i)

for name in names:  # guarded: the names exist only at run time
    df = df.withColumn(f"{name}_ratio", F.col(name) / F.col("x"))
```
"""

import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..plot import plot_times
from ..rows import Row, Series, format_results, format_section
from ..tools import CLI, ROOT

SIZES = (50, 300, 700)
FLAVORS = {"classic": "Classic", "connect": "Connect"}
MAX_RATIO_TO_MANUAL = {"proven": 1.1, "guarded": 1.1, "helper": 1.25}
IMPORTS = "from pyspark.sql import functions as F\n"


def run(directory: Path) -> str:
    groups = [
        group
        for size in SIZES
        for group in (
            create_proven_case(size, directory),
            create_runtime_case(size, "guarded", directory),
            create_runtime_case(size, "helper", directory),
        )
    ]
    (directory / "cells.json").write_text(json.dumps(groups))
    rows: list[Row] = []
    curves: dict[str, dict[str, list[list[float]]]] = {}
    for flavor, title in FLAVORS.items():
        measurements = list(zip(groups, measure_cells(flavor, directory), strict=True))
        rows += [row for group, times in measurements for row in create_rows(title, group, times)]
        plotted = [times for _, times in measurements if "loop" in times]
        curves[title] = {name: [times[name] for times in plotted] for name in plotted[0]}
    plot_times(SIZES, curves, directory / "benchmark.png")
    return format_section(
        __doc__,
        "![Time against column count, for the loop and its rewrite](images/benchmark.png)",
        format_results(rows),
        f"PySpark {version('pyspark')}.",
    )


def create_proven_case(size: int, directory: Path) -> dict[str, Any]:
    loop = f'for i in range({size}):\n    df = df.withColumn(f"c{{i}}", F.col("x") + i)\n'
    manual = f'df = df.withColumns({{f"c{{i}}": F.col("x") + i for i in range({size})}})'
    return {
        "kind": "proven",
        "size": size,
        "setup": 'df = spark.range(1, 11).toDF("x")',
        "cells": {
            "hand-written": manual,
            "rewritten": rewrite_loop(loop, "proven", directory),
            "loop": loop,
        },
    }


def create_runtime_case(size: int, kind: str, directory: Path) -> dict[str, Any]:
    name, value = 'f"{name}_ratio"', 'F.col(name) / F.col("x")'
    loop = f"for name in names:\n    df = df.withColumn({name}, {value})\n"
    manual = f"df = df.withColumns({{{name}: {value} for name in names}})"
    return {
        "kind": kind,
        "size": size,
        "setup": f'names = [f"c{{i}}" for i in range({size})]\n'
        'df = spark.range(1, 11).selectExpr("id as x", *[f"id as {name}" for name in names])',
        "cells": {"hand-written": manual, "rewritten": rewrite_loop(loop, kind, directory)},
    }


def rewrite_loop(loop: str, kind: str, directory: Path) -> str:
    script = directory / "cell.py"
    script.write_text(IMPORTS + loop)
    arguments = [*(["--helper=inline"] if kind == "helper" else []), str(script)]
    command = ["node", str(CLI), "check", "--format=json", *arguments]
    report = subprocess.run(command, stdout=subprocess.PIPE)
    rewrites = [finding["rewrite"] for finding in json.loads(report.stdout)["findings"]]
    if [(rewrite or {}).get("kind") for rewrite in rewrites] != [kind]:
        raise RuntimeError(f"Expected a {kind} rewrite of:\n{loop}")
    subprocess.run(["node", CLI, "fix", *arguments], stdout=subprocess.DEVNULL, check=True)
    return script.read_text().removeprefix(IMPORTS)


def measure_cells(flavor: str, directory: Path) -> list[dict[str, list[float]]]:
    subprocess.run(
        [sys.executable, ROOT / "bench/spark_worker.py", flavor, "cells.json", "times.json"],
        cwd=directory,
        env=os.environ | {"PYTHONPATH": str(ROOT / "spark-tests")},
        stdout=sys.stderr,
        check=True,
    )
    times: list[dict[str, list[float]]] = json.loads((directory / "times.json").read_text())
    return times


def create_rows(title: str, group: dict[str, Any], times: dict[str, list[float]]) -> list[Row]:
    targets = {
        "loop": {"ratioAtMost": 1 / 50} if group["size"] == max(SIZES) else {},
        "hand-written": {"ratioAtMost": MAX_RATIO_TO_MANUAL[group["kind"]]},
    }
    label = f"{title}, {group['size']} columns, {group['kind']}"
    return [
        Row(label, "ms", times["rewritten"], Series(baseline, times[baseline]), target)
        for baseline, target in targets.items()
        if baseline in times
    ]
