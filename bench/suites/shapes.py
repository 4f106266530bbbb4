"""Loops found and false alarms

The same tools and rules check the project's own cases (`spark-tests/cases`), each as a `.py` file.
A case counts as found when the tool reports a loop anywhere in it. Cases with magics, syntax errors
or our suppression comment are left out, as the peers could not be expected to read them. The cases
are model-written and `withcolumns` is tested against them, so they favour it: they show what the
peers lack, not how often that matters. Not every peer aims at renames and drops.
"""

import ast
from pathlib import Path

from ..commands import Measurement, run_once
from ..peers import create_commands, find_flagged_files, format_label
from ..rows import format_section, format_table
from ..tools import run_node

COLUMNS = {
    "with-column-loop": "`withColumn` loops",
    "rename-loop": "rename loops",
    "drop-loop": "drop loops",
    "quiet": "false alarms",
}


def run(directory: Path) -> str:
    (directory / "cases").mkdir()
    files: dict[str, set[str]] = {kind: set() for kind in COLUMNS}
    for number, case in enumerate(run_node("cases.ts", directory)):
        kind = "quiet" if case["expectation"] == "quiet" else case["rule"]
        code = "\n".join(case["cells"]) + "\n"
        if kind in COLUMNS and is_plain_python(code):
            (directory / f"cases/case_{number}.py").write_text(code, encoding="utf-8")
            files[kind].add(f"case_{number}.py")

    lines = []
    for name, command in create_commands(directory, "cases").items():
        flagged = find_flagged_files(name, run_once(command, directory, Measurement()).output)
        lines.append(
            [format_label(name), *(f"{len(flagged & f)} of {len(f)}" for f in files.values())]
        )
    return format_section(__doc__, format_table(["tool", *COLUMNS.values()], lines))


def is_plain_python(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return "withcolumns: ignore" not in code
