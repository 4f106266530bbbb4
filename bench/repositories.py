"""The tree of public PySpark repositories that repositories.tsv lists, with their commits."""

import os
import shutil
import subprocess
from pathlib import Path

from .tools import ROOT

LIST = ROOT / "bench/repositories.tsv"
CHECKOUTS = Path(os.environ.get("WITHCOLUMNS_CHECKOUTS", ROOT / "build/repositories"))
# Not the notebooks, so that every tool checks the same files.
PATTERNS = ("*.py", "pyproject.toml", "requirements*.txt")


def copy_repositories(tree: Path) -> str:
    """Fills `tree` with the repositories' scripts, and returns a description of its size."""
    repositories = [line.split("\t") for line in LIST.read_text().splitlines()]
    for name, commit in repositories:
        checkout = CHECKOUTS / name.replace("/", "+")
        if not checkout.exists():
            download_commit(name, commit, checkout)
        for file in (file for pattern in PATTERNS for file in checkout.rglob(pattern)):
            if file.is_file():
                copy = tree / file.relative_to(CHECKOUTS)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
        # Marks the root of the project, from which its imports resolve.
        subprocess.run(["git", "init", "--quiet", tree / checkout.name], check=True)
    sizes = [file.stat().st_size for file in tree.rglob("*.py")]
    return f"{len(repositories)} repositories, {len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB"


def download_commit(name: str, commit: str, checkout: Path) -> None:
    # The rename at the end keeps an interrupted download from counting as a checkout.
    partial = checkout.with_name(f"{checkout.name}.partial")
    subprocess.run(["git", "init", "--quiet", partial], check=True)
    for arguments in (
        ["fetch", "--quiet", "--depth=1", f"https://github.com/{name}", commit],
        ["sparse-checkout", "set", "--no-cone", *PATTERNS],
        ["checkout", "--quiet", commit],
    ):
        subprocess.run(["git", "-C", partial, *arguments], check=True)
    partial.rename(checkout)
