"""Times cells on one Spark session: `spark_worker.py classic|connect CELLS RESULTS`."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from harness.session import CONNECT_SERVER, connect_to
from pyspark.sql import Row, SparkSession
from pyspark.sql import functions as F

WARM_UP_ROUNDS = 15
ROUNDS = 21
MIN_ROUNDS = 5
SECONDS_PER_CELL = 10


def start_session(flavor: str) -> SparkSession:
    """Starts a session with Spark's default settings, unlike the tests' tuned session."""
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings: dict[str, Any] = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
    }
    if flavor == "connect":
        settings |= CONNECT_SERVER
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    return connect_to(spark) if flavor == "connect" else spark


def run_cell(spark: SparkSession, setup: str, cell: str) -> tuple[float, list[Row]]:
    names: dict[str, Any] = {"spark": spark, "F": F}
    exec(setup, names)
    started_at = time.perf_counter()
    exec(cell, names)
    rows = names["df"].collect()
    return (time.perf_counter() - started_at) * 1000, rows


def compare_cells(
    spark: SparkSession, setup: str, cells: dict[str, str], rounds: int
) -> dict[str, list[float]]:
    """Checks rows against the first cell's. Only the loop may fail, and then has no samples."""
    _, expected = run_cell(spark, setup, next(iter(cells.values())))
    times: dict[str, list[float]] = {name: [] for name in cells}
    # The loop's garbage would slow later cells, so it runs last.
    batched = [name for name in cells if name != "loop"]
    order = [name for round_index in range(rounds) for name in batched[:: (-1) ** round_index]]
    for name in order + ["loop"] * min(rounds, MIN_ROUNDS) * ("loop" in cells):
        if len(times[name]) >= MIN_ROUNDS and sum(times[name]) > SECONDS_PER_CELL * 1000:
            continue
        try:
            ms, rows = run_cell(spark, setup, cells[name])
        except Exception as error:
            if name != "loop":
                raise
            print(f"The loop fails: {type(error).__name__}: {str(error)[:200]}", file=sys.stderr)
            break
        if (rows, rows[0].__fields__) != (expected, expected[0].__fields__):
            raise AssertionError(f"The {name} cell returned different rows or columns.")
        times[name].append(ms)
    return times


def main(flavor: str, cells: str, results: str) -> None:
    spark = start_session(flavor)
    groups = json.loads(Path(cells).read_text())
    compare_cells(spark, groups[0]["setup"], groups[0]["cells"], WARM_UP_ROUNDS)
    times = [compare_cells(spark, group["setup"], group["cells"], ROUNDS) for group in groups]
    Path(results).write_text(json.dumps(times))


main(*sys.argv[1:])
