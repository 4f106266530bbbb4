"""Locates and installs the programs under test."""

import json
import subprocess
import venv
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CLI = ROOT / "dist/withcolumns.cjs"
REQUIREMENTS = ROOT / "bench/requirements.txt"
PEERS = ROOT / ".venv-peers"


@cache
def install_peers() -> Path:
    """Installs the other linters, and returns the directory of their executables."""
    if not PEERS.exists():
        venv.create(PEERS, with_pip=True)
    subprocess.run([PEERS / "bin/pip", "install", "--quiet", "-r", REQUIREMENTS], check=True)
    return PEERS / "bin"


def run_node(
    script: str, directory: Path, *flags: str, arguments: Sequence[str | Path] = ()
) -> Any:
    """Bundles and runs `script` from bench/node, and returns its parsed JSON output."""
    bundle = directory / "script.cjs"
    subprocess.run(
        [
            *(ROOT / "node_modules/.bin/esbuild", f"bench/node/{script}", f"--outfile={bundle}"),
            *("--bundle", "--platform=node", "--packages=external", "--log-level=warning"),
            "--loader:.py=text",
            # spark-tests/cases.ts locates the cases relative to `__dirname`.
            f"--define:__dirname={json.dumps(str(ROOT / 'spark-tests'))}",
        ],
        cwd=ROOT,
        check=True,
    )
    (directory / "node_modules").symlink_to(ROOT / "node_modules")
    return json.loads(subprocess.check_output(["node", *flags, bundle, *arguments]))
