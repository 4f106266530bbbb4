"""Loads and runs the probe. It is compiled for every request, so it stays short."""

from __future__ import annotations

import builtins
import json
import signal
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any


class JsonResult:
    """Exposes JSON as `repr`, which every kernel returns regardless of its display settings."""

    def __init__(self, value: Any) -> None:
        self._json = json.dumps(value)

    def __repr__(self) -> str:
        return self._json


def run_probe(namespace: dict[str, Any], sources: dict[str, str], request: str) -> JsonResult:
    """Returns the report, or null on an error, which would otherwise replace `sys.last_value`."""
    # An exception inside a Py4J call would close its connection, so SIGINT is deferred.
    interrupts: list[int] = []
    handler = signal.getsignal(signal.SIGINT)

    def defer_interrupt(number: int, _: Any) -> None:
        interrupts.append(number)
        signal.signal(number, handler)

    report = None
    try:
        if handler is not None:
            with suppress(ValueError):  # Only the main thread handles signals.
                signal.signal(signal.SIGINT, defer_interrupt)
        with suppress(Exception):
            report = load_module("report", sources).build_report(namespace, json.loads(request))
    finally:
        if signal.getsignal(signal.SIGINT) is defer_interrupt:
            signal.signal(signal.SIGINT, handler)
    if interrupts:
        load_module("shell", sources).abort_queued_cells()
    return JsonResult(report)


def load_module(name: str, sources: dict[str, str]) -> Any:
    """Imports `name` from `sources`. Modules are cached on `sys`, outside `sys.modules`."""
    cache: Any = vars(sys).get("_withcolumns_probe")
    if cache is None or cache[0] != sources:
        cache = vars(sys)["_withcolumns_probe"] = (sources, {})

    def import_module(name: str, *arguments: Any) -> Any:
        is_relative = len(arguments) == 4 and arguments[3] > 0
        return load_module(name, sources) if is_relative else __import__(name, *arguments)

    if name not in cache[1]:
        module = ModuleType(name)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": import_module}
        exec(compile(sources[name], f"<withcolumns probe {name}>", "exec"), vars(module))
        cache[1][name] = module
    return cache[1][name]
