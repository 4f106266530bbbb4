"""Runs a Playwright spec of bench/browser, whose first comment is its heading and method."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from ..commands import Command
from ..rows import Row, Series, format_results, format_section
from ..tools import ROOT

SPECS = {spec.name.split(".")[0]: spec for spec in sorted(ROOT.glob("bench/browser/*.bench.ts"))}


def run(spec: Path, directory: Path) -> str:
    peer = directory / "execute-time"
    pins = ROOT / "ui-tests/peers.txt"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.run(
        [*pip, "--target", peer, "--constraint", pins, "jupyterlab-execute-time"], check=True
    )
    subprocess.run(["sh", "scripts/chromium.sh"], cwd=ROOT, check=True)

    recorded = directory / "rows.jsonl"
    environment = os.environ | {
        "WITHCOLUMNS_BENCH_ROWS": str(recorded),
        "WITHCOLUMNS_BENCH_EXECUTE_TIME": str(peer / "share/jupyter/labextensions"),
    }
    playwright: Command = [
        ROOT / "node_modules/.bin/playwright",
        "test",
        "--config",
        spec.parent,
        spec.name,
    ]
    subprocess.run(playwright, cwd=ROOT, env=environment, stdout=sys.stderr, check=True)

    comment = spec.read_text(encoding="utf-8").partition("/**")[2].partition("*/")[0]
    rows = map(read_row, recorded.read_text(encoding="utf-8").splitlines())
    return format_section(re.sub(r"(?m)^ \* ?", "", comment).strip(), format_results(rows))


def read_row(line: str) -> Row:
    fields = json.loads(line)
    baseline = fields.pop("baseline", None)
    return Row(**fields, baseline=baseline and Series(**baseline))
