"""Replaces the text between one section's markers in benchmarks.md."""

import os
import platform
import shutil
import subprocess
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from .tools import ROOT


def write(docs: Path, name: str, section: str, images: Iterable[Path]) -> None:
    page = docs / "benchmarks.md"
    opening, closing = f"<!-- bench {name} -->", f"<!-- end {name} -->"
    before, _, rest = page.read_text(encoding="utf-8").partition(opening)
    after = rest.partition(closing)[2]
    parts = [
        before.rstrip(),
        opening,
        section,
        _describe_environment(name),
        closing,
        after.lstrip(),
    ]
    page.write_text("\n\n".join(parts), encoding="utf-8")
    subprocess.run([ROOT / "node_modules/.bin/prettier", "--write", page], check=True)
    for image in images:
        (docs / "images").mkdir(exist_ok=True)
        shutil.copy(image, docs / "images")


def _describe_environment(name: str) -> str:
    node = subprocess.check_output(["node", "--version"], text=True).strip()
    processor = subprocess.check_output(["node", "-p", "os.cpus()[0].model"], text=True).strip()
    return (
        f"`npm run bench -- {name}`, {date.today()}: {platform.system()}, {os.cpu_count()} cores "
        f"({processor}), Node {node.lstrip('v')}, Python {platform.python_version()}."
    )
