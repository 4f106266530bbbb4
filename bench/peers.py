"""Each linter's command, restricted to its rules about column loops."""

import json
import re
import subprocess
from pathlib import Path

from .commands import Command
from .tools import CLI, REQUIREMENTS, install_peers

OURS = "withcolumns"
RUST_PEER = "pyspark-antipattern"
VERSIONS = dict(line.split("==") for line in REQUIREMENTS.read_text().split())


def create_commands(directory: Path, target: str) -> dict[str, Command]:
    """Returns commands to run in `directory`, and writes their configuration files there."""
    programs = install_peers()
    cylint = list_other_rules([programs / "cy", "rules"], r"CY\d+", {"CY003", "CY011"})
    (directory / ".cylint.yml").write_text(
        "rules:\n" + "".join(f"  {rule}: off\n" for rule in cylint)
    )
    # Its `--rule` option has no effect.
    listing: Command = [programs / "spark-perf-lint", "rules", "--format=json"]
    ignored = list_other_rules(listing, r"SPL-D\d+-\d+", {"SPL-D09-003"})
    (directory / "perf.yaml").write_text(json.dumps({"ignore": {"rules": ignored}}))
    disable = [f"--disable=SDK{number:03}" for number in range(1, 32) if number != 4]
    peers = {
        "flake8-pyspark-with-column": ["flake8", "--select=PSPRK"],
        "cylint": ["cy", "lint", "--format=json"],
        "sparkdoctor": ["sparkdoctor", "lint", "--format=json", *disable],
        "spark-perf-lint": ["spark-perf-lint", "scan", "--format=json", "--config=perf.yaml"],
        RUST_PEER: [RUST_PEER, "check", "--select=L003", "--loop_threshold=0"],
    }
    return {
        OURS: ["node", CLI, "check", "--no-cache", target],
        **{name: [programs / first, *rest, target] for name, (first, *rest) in peers.items()},
    }


def list_other_rules(listing: Command, pattern: str, kept: set[str]) -> list[str]:
    return sorted(set(re.findall(pattern, subprocess.check_output(listing, text=True))) - kept)


def format_label(name: str) -> str:
    return f"{name} {VERSIONS.get(name, '')}".strip()


def find_flagged_files(name: str, output: str) -> set[str]:
    """Returns the numbered files in `output`. For withcolumns, only loop rules count."""
    rule = r"\S+ warning\[\S+-loop\]" if name == OURS else ""
    return set(re.findall(rf"(\w+_\d+\.py){rule}", output))
