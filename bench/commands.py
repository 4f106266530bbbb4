"""Times whole commands, side by side."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]

# Variables such as NODE_EXTRA_CA_CERTS slow Node's startup, which would bias the ratios.
ENVIRONMENT = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
MAXRSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


@dataclass
class Measurement:
    ms: list[float] = field(default_factory=list)
    cpu_ms: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    output: str = ""


def compare_commands(
    commands: Mapping[str, Command],
    directory: Path,
    repeats: int,
    prepare: Callable[[], object] = lambda: None,
) -> dict[str, Measurement]:
    """Interleaves `commands`, so that changes in machine load affect them equally."""
    measurements = {name: Measurement() for name in commands}
    for _ in range(1 + repeats):
        for name, command in commands.items():
            prepare()
            run_once(command, directory, measurements[name])
    for item in measurements.values():
        # The first run is the warm-up.
        del item.ms[0], item.cpu_ms[0], item.megabytes[0]
    return measurements


def run_once(command: Command, directory: Path, measurement: Measurement) -> Measurement:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=directory, env=ENVIRONMENT, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        measurement.ms.append((time.perf_counter() - start) * 1000)
        measurement.cpu_ms.append((usage.ru_utime + usage.ru_stime) * 1000)
        measurement.megabytes.append(usage.ru_maxrss / MAXRSS_PER_MEGABYTE)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        measurement.output = output.read()
    # A linter's exit code does not tell a crash from a finding.
    crashed = any(sign in measurement.output for sign in ("Traceback (most", "internal error:"))
    if crashed or process.returncode not in (0, 1, 2):
        raise RuntimeError(f"{command[0]} failed:\n{measurement.output[-2000:]}")
    return measurement
