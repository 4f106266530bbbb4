"""Installs packages into a temporary prefix: `install.py PREFIX pip|conda PACKAGE...`."""

import asyncio
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import rattler


def install_pip_packages(prefix: Path, packages: list[str]) -> None:
    """Creates an environment that extends the current one, and links `prefix/site` to it."""
    venv.create(prefix, symlinks=True)
    (site_directory,) = prefix.glob("lib/python*/site-packages")
    (site_directory / "base.pth").write_text(sysconfig.get_path("purelib"))
    (prefix / "site").symlink_to(site_directory)
    pip_install = [prefix / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip_install, *packages], check=True)


async def install_conda_packages(prefix: Path, packages: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    prefix, installer, *packages = sys.argv[1:]
    if installer == "conda":
        asyncio.run(install_conda_packages(Path(prefix), packages))
    else:
        install_pip_packages(Path(prefix), packages)
