"""Speed beside other linters

Each tool checks a directory as a whole process, on as many cores as it takes by default. The peers
run only their rules about column loops (`bench/peers.py` has the commands), while `withcolumns`
runs every rule and plans each rewrite. `pyspark-antipattern` is written in Rust, and `sparkdoctor`
is the fastest peer written in Python.

The first directory holds the `.py` files of the public repositories in `bench/repositories.tsv`.
The second is the worst case: 2,000 generated modules of about 60 lines with two loops each. "Cold"
is `--no-cache`, and "unchanged" is a later run with the cache. The two must print the same report.
"""

import re
from pathlib import Path

from ..commands import Measurement, compare_commands
from ..inputs import generate_job
from ..peers import OURS, RUST_PEER, create_commands, find_flagged_files, format_label
from ..repositories import copy_repositories
from ..rows import MIN_RUNS, Row, Series, format_results, format_section

MODULES = 2000
CACHED = "cached"
PYTHON_PEER = "sparkdoctor"
PROGRESS = re.compile(r"\d+ of \d+ files")


def run(directory: Path) -> str:
    size = copy_repositories(directory / "repositories")
    measurements = measure_directory(directory, "repositories", RUST_PEER)
    rows = create_rows("Repositories", measurements, {OURS: 1 / 2, CACHED: 1 / 10})

    (directory / "jobs").mkdir()
    for seed in range(MODULES):
        (directory / f"jobs/job_{seed}.py").write_text(generate_job(seed))
    measurements = measure_directory(directory, "jobs", RUST_PEER, PYTHON_PEER)
    for name in (OURS, RUST_PEER, PYTHON_PEER):
        output = measurements[name].output
        if len(find_flagged_files(name, output)) < MODULES / 2:
            raise RuntimeError(f"{name} flagged fewer than {MODULES // 2} files:\n{output[-2000:]}")
    rows += create_rows("Modules", measurements, {})
    return format_section(__doc__, format_results(rows), f"The first directory: {size}.")


def measure_directory(directory: Path, target: str, *peers: str) -> dict[str, Measurement]:
    available = create_commands(directory, target)
    commands = {name: available[name] for name in (OURS, *peers)}
    commands[CACHED] = [argument for argument in available[OURS] if argument != "--no-cache"]
    measurements = compare_commands(commands, directory, MIN_RUNS)
    cold, cached = (remove_progress(measurements[name].output) for name in (OURS, CACHED))
    if cold != cached:
        raise RuntimeError(f"The cache changed the report on {target}")
    return measurements


def remove_progress(output: str) -> list[str]:
    return [line for line in output.splitlines() if not PROGRESS.fullmatch(line)]


def create_rows(
    label: str, measurements: dict[str, Measurement], max_ratios: dict[str, float]
) -> list[Row]:
    peers = [name for name in measurements if name not in (OURS, CACHED)]
    return [
        Row(
            f"{label}, {state}: {quantity}",
            "ms",
            getattr(measurements[name], field),
            Series(format_label(peer), getattr(measurements[peer], field)),
            {"ratioAtMost": max_ratios[name]} if name in max_ratios else {},
        )
        for quantity, field in (("elapsed time", "ms"), ("CPU time", "cpu_ms"))
        for name, state in ((OURS, "cold"), (CACHED, "unchanged"))
        for peer in peers
    ]
