"""Creates .venv-spark35: PySpark 3.5, the oldest on which default rewrites must be correct.

PySpark 3.5 does not start on Java 25 and its UDFs fail on Python 3.15, so the environment has its
own Python and Java from conda-forge.
"""

import asyncio
import shutil
import subprocess
from pathlib import Path

import rattler

PREFIX = (Path(__file__).parent.parent / ".venv-spark35").resolve()
CONDA_PACKAGES = ["python=3.11", "openjdk=17", "pip"]
# PySpark 3.5 uses APIs that NumPy 2 and pandas 3 removed.
PIP_PACKAGES = ["pyspark==3.5.*", "numpy<2", "pandas<3", "pyarrow<21", "pytest"]


async def install_conda_packages() -> None:
    records = await rattler.solve(
        ["conda-forge"], CONDA_PACKAGES, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, target_prefix=PREFIX, show_progress=False)


def create_environment() -> None:
    stamp_file = PREFIX / "installed-packages.txt"
    requirements = "\n".join(CONDA_PACKAGES + PIP_PACKAGES)
    if stamp_file.exists() and stamp_file.read_text() == requirements:
        return
    print(f"Creating {PREFIX.name} with {', '.join(CONDA_PACKAGES)}", flush=True)
    if PREFIX.exists():
        shutil.rmtree(PREFIX)
    asyncio.run(install_conda_packages())
    pip_install = [str(PREFIX / "bin/python"), "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run(pip_install + PIP_PACKAGES, check=True)
    stamp_file.write_text(requirements)


if __name__ == "__main__":
    create_environment()
