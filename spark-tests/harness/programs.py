"""Runs a program's cells and records what its user could observe."""

import contextlib
import functools
import io
import re
import sys
import types
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from .collector import FrameCollector
from .session import SETTINGS, SPARK_VERSION
from .tables import create_inline_views, create_stored_views

PROJECTIONS = ("withColumn", "withColumns", "withColumnRenamed", "withColumnsRenamed", "drop")
PROJECTIONS += ("select", "selectExpr", "toDF")
CELL_FILE = "<cell>"
RUN_MAGIC = re.compile(r"^%run \./(\w+)$", re.MULTILINE)
MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
TIME_ZONE = "spark.sql.session.timeZone"


@dataclass
class Run:
    """Mirrors `IRun` in spark.ts."""

    frames: dict[str, Any] = field(default_factory=dict)
    printed: str = ""
    projections: int = 0
    error: str | None = None
    caseVariants: list[str] = field(default_factory=list)
    renamesDuplicates: bool = False


class Runner:
    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark
        self._collector = FrameCollector(spark)
        self._run = Run()
        self._spellings: dict[str, set[str]] = defaultdict(set)
        create_inline_views(spark)
        create_stored_views(spark)
        self._frame_class = frame_class = type(spark.table("sales"))
        for name in PROJECTIONS:
            if hasattr(frame_class, name):
                setattr(frame_class, name, self._instrument(getattr(frame_class, name)))

    def run_twice(self, cells: list[str], inputs: dict[str, Any]) -> list[Run]:
        """The second run omits the first cell, so it starts from the state of the first run.

        `inputs["modules"]` maps a name to source that the cells can import or `%run`.
        """
        namespace = {"__name__": "__main__", "spark": self._spark, "inputs": inputs}
        code = [translate_magics(cell) for cell in cells]
        with install_modules(inputs.get("modules", {})):
            first = self._run_cells(code, namespace)
            runs = [first] if first.error else [first, self._run_cells(code[1:], namespace)]
        if any(re.search(r"time ?zone", cell, re.IGNORECASE) for cell in cells):
            self._spark.conf.set(TIME_ZONE, SETTINGS[TIME_ZONE])
        return runs

    def _run_cells(self, cells: list[str], namespace: dict[str, Any]) -> Run:
        run = self._run = Run()
        self._spellings.clear()
        try:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                for cell in cells:
                    exec(compile(cell, CELL_FILE, "exec"), namespace)
            frames = {k: v for k, v in namespace.items() if isinstance(v, self._frame_class)}
            run.frames = self._collector.collect_frames(frames)
        except Exception as error:
            return Run(error=f"{type(error).__name__}: {error}"[:300])
        run.printed = printed.getvalue()
        run.caseVariants = [name for name, group in self._spellings.items() if len(group) > 1]
        return run

    def _instrument(self, method: Callable) -> Callable:
        @functools.wraps(method)
        def call_and_record(frame: DataFrame, *args: Any, **kwargs: Any) -> Any:
            result = method(frame, *args, **kwargs)
            # PySpark's methods also call each other.
            if sys._getframe(1).f_code.co_filename == CELL_FILE:
                self._record_call(method.__name__, frame, result, args, kwargs)
            return result

        return call_and_record

    def _record_call(
        self, method_name: str, frame: DataFrame, result: DataFrame, args: tuple, kwargs: dict
    ) -> None:
        self._run.projections += 1
        if method_name == "withColumn":
            name = args[0] if args else kwargs["colName"]
            self._spellings[name.lower()].add(name)
        elif method_name == "withColumns":
            for name in args[0]:
                self._spellings[name.lower()].add(name)
        elif method_name == "withColumnRenamed" and SPARK_VERSION < (4, 0):
            self._run.renamesDuplicates |= has_duplicates(frame) or has_duplicates(result)


def has_duplicates(frame: DataFrame) -> bool:
    return len({name.lower() for name in frame.columns}) < len(frame.columns)


def translate_magics(cell: str) -> str:
    cell = RUN_MAGIC.sub(r'exec(inputs.get("modules", {}).get("\1", ""), globals())', cell)
    return MAGIC.sub(r"\1pass", cell)


@contextlib.contextmanager
def install_modules(sources: dict[str, str]) -> Iterator[None]:
    for name, source in sources.items():
        module = sys.modules[name] = types.ModuleType(name)
        # With this name, UDFs are pickled by value. Python workers cannot import the module.
        module.__name__ = "__main__"
        exec(source, module.__dict__)
    try:
        yield
    finally:
        for name in sources:
            del sys.modules[name]
