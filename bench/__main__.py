"""Runs benchmarks and writes their sections of docs/benchmarks.md."""

import argparse
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import page
from .suites import browser, cli, linters, scaling, shapes, spark
from .tools import ROOT

# Each suite takes a temporary directory and returns Markdown.
SUITES: dict[str, Callable[[Path], str]] = {
    "spark": spark.run,
    "linters": linters.run,
    "shapes": shapes.run,
    "cli": cli.run,
    "scaling": scaling.run,
    **{name: partial(browser.run, spec) for name, spec in browser.SPECS.items()},
}


def main() -> int:
    argument_parser = argparse.ArgumentParser(prog="npm run bench --", description=__doc__)
    argument_parser.add_argument(
        "suites", nargs="*", help=f"any of {', '.join(SUITES)} (default: all)"
    )
    argument_parser.add_argument("--print", action="store_true", help="leave the page as it is")
    arguments = argument_parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        argument_parser.error(f"no such suite: {', '.join(unknown)}")

    failed = []
    for name in arguments.suites or SUITES:
        print(f"Running {name}...", file=sys.stderr)
        start = time.monotonic()
        try:
            with tempfile.TemporaryDirectory() as directory:
                section = SUITES[name](Path(directory))
                print(section, flush=True)
                if not arguments.print:
                    page.write(ROOT / "docs", name, section, Path(directory).glob("*.png"))
        except Exception:
            traceback.print_exc()
            failed.append(name)
        print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


sys.exit(main())
