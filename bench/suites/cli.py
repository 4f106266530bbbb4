"""The command line's start, and a large notebook

Each figure is a whole process. The small file is a module of about 60 lines with two loops. The
notebook holds that module and 100 MB of images and tables; `fix` includes writing it to disk and
waiting for the disk. The baseline reads the same file and calls `JSON.parse`.
"""

import shutil
from pathlib import Path

from ..commands import Command, Measurement, compare_commands
from ..inputs import generate_job, write_large_notebook
from ..rows import Row, Series, format_results, format_section
from ..tools import CLI

TARGET = {"ratioAtMost": 3.0}


def run(directory: Path) -> str:
    return format_section(
        __doc__,
        format_results([*measure_small_file(directory), *measure_large_notebook(directory)]),
    )


def measure_small_file(directory: Path) -> list[Row]:
    (directory / "job.py").write_text(generate_job(0))
    commands: dict[str, Command] = {
        "node": ["node", "-e", "0"],
        "check": ["node", CLI, "check", "--no-cache", "job.py"],
    }
    node, check = compare_commands(commands, directory, repeats=41).values()
    assert_output(check, "Found 2 warnings")
    return [Row("`check`, one small file", "ms", check.ms, Series("`node -e 0`", node.ms), TARGET)]


def measure_large_notebook(directory: Path) -> list[Row]:
    write_large_notebook(directory / "original", megabytes=100)
    commands: dict[str, Command] = {
        "parse": ["node", "-e", "JSON.parse(fs.readFileSync('large.ipynb', 'utf8'))"],
        **{mode: ["node", CLI, mode, "--no-cache", "large.ipynb"] for mode in ("check", "fix")},
    }
    parse, check, fix = compare_commands(
        commands,
        directory,
        5,
        lambda: shutil.copy(directory / "original", directory / "large.ipynb"),
    ).values()
    assert_output(check, "Found 2 warnings")
    assert_output(fix, " in 1 file.")
    return [
        Row(
            f"`{mode}`, 100 MB notebook: {label}",
            unit,
            samples,
            Series("`JSON.parse`", baseline),
            TARGET,
        )
        for mode, item in (("check", check), ("fix", fix))
        for label, unit, samples, baseline in (
            ("time", "ms", item.ms, parse.ms),
            ("peak memory", "MB", item.megabytes, parse.megabytes),
        )
    ]


def assert_output(measurements: Measurement, text: str) -> None:
    if text not in measurements.output:
        raise RuntimeError(f"Expected {text!r} in:\n{measurements.output}")
