"""Finds out what the installed PySpark does with an argument, by passing it a marker."""

import contextlib
import inspect
import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any

from pyspark.sql import Column, Window
from pyspark.sql import functions as F

from .session import SPARK_VERSION

MARKER = "the_marker"
# Some functions parse a text argument at once: as a field name, a duration or a type.
TEXTS = ("a", "1 day", "struct<a:int>")


def get_column_functions() -> dict[str, Callable]:
    return {
        name: function
        for name, function in inspect.getmembers(F, inspect.isfunction)
        if not name.startswith("_")
        and function.__module__.startswith("pyspark.sql.functions")
        and inspect.signature(function).return_annotation in (Column, "Column")
    }


def get_column_methods() -> dict[str, Callable]:
    # Only the result of `when` accepts `when` and `otherwise`.
    receiver = F.when(F.col("other"), 1)
    names = (name for name, _ in inspect.getmembers(Column, inspect.isfunction))
    return {name: getattr(receiver, name) for name in names if not name.startswith("_")}


def get_parameters(function: Callable) -> list[inspect.Parameter]:
    declared = inspect.signature(function).parameters.values()
    return [parameter for parameter in declared if parameter.kind != parameter.VAR_KEYWORD]


def generate_valid_calls(function: Callable, index: int, argument: Any) -> Iterator[Column]:
    """The calls that succeed with `argument` at `index`, given sample values for the others."""
    declared = get_parameters(function)
    required = sum(parameter.default is parameter.empty for parameter in declared)
    counts = range(max(required, index + 1), len(declared) + 1)
    # `make_timestamp` takes either its first parameters or its last ones.
    calls = [([], {"date": "other", "time": "other", declared[index].name: argument})]
    for count, text, literal in itertools.product(counts, TEXTS, (False, True)):
        arguments = [create_sample_argument(each, text, literal) for each in declared[:count]]
        if declared[count - 1].kind == inspect.Parameter.VAR_POSITIONAL:
            arguments.append(arguments[-1])  # `greatest` requires two.
        arguments[index] = argument
        calls.append((arguments, {}))
    for args, kwargs in calls:
        # A rejected argument is an expected outcome.
        with contextlib.suppress(Exception):
            yield function(*args, **kwargs)


def accepts_sample_argument(function: Callable, index: int) -> bool:
    """Whether any probe call succeeds. Otherwise `reads_marker` is false vacuously."""
    parameter = get_parameters(function)[index]
    choices = itertools.product(TEXTS, (False, True))
    calls = (
        generate_valid_calls(function, index, create_sample_argument(parameter, *each))
        for each in choices
    )
    return any(next(call, None) is not None for call in calls)


def reads_marker(function: Callable, index: int, argument: Any) -> bool:
    return any(map(refers_to_marker, generate_valid_calls(function, index, argument)))


def refers_to_marker(column: Column) -> bool:
    if type(column).__module__.startswith("pyspark.sql.connect"):
        try:
            return f'unparsed_identifier: "{MARKER}"' in str(column.to_plan(None))
        except Exception:  # Connect refuses some arguments only when it sends them.
            return False
    if SPARK_VERSION >= (4, 0):
        pattern = rf"UnresolvedAttribute\(\w+\({MARKER}\)"
        return re.search(pattern, column._jc.node().toString()) is not None
    return MARKER in column._jc.expr().references().toString()


def create_sample_argument(parameter: inspect.Parameter, text: str, literal: bool) -> Any:
    annotation = str(parameter.annotation)
    if "Callable" in annotation:
        inputs = annotation.split("Callable[[")[1].split("]")[0].count("Column")
        return (lambda a: a, lambda a, b: a, lambda a, b, c: a)[inputs - 1]
    if "WindowSpec" in annotation:
        return Window.partitionBy("other")
    if re.search(r"Mapping|Dict", annotation):
        return {}
    if "Column" in annotation and not literal:
        return F.col("other")
    for name, value in {"bool": True, "float": 0.1, "int": 256, "str": text}.items():
        if re.search(rf"\b{name}\b", annotation):
            return value
    return (
        F.lit(text)
        if re.search(r"\bColumn\b", annotation) and "Literal" not in annotation
        else text
    )
