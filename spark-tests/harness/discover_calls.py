"""Writes generator/calls.json: valid typed calls of PySpark's functions and Column methods.

Candidate arguments come from PySpark's annotations and docstrings. A call is valid if the engine
evaluates it on the `sales` view. The analysis's argument roles are not consulted.
"""

import ast
import contextlib
import doctest
import inspect
import json
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from .arguments import get_column_functions, get_parameters
from .session import start_spark
from .tables import create_inline_views

OUTPUT_PATH = Path(__file__).parent.parent / "generator/calls.json"

# In a template, `<T>` is a Column of type T, and `<T?>` is that Column or its name.
SLOT = re.compile(r"<(\w+)(\??)>")
SLOT_COLUMNS = {
    "text": "name",
    "integer": "qty",
    "double": "price",
    "integers": "sizes",
    "texts": "tags",
    "boolean": "active",
    "date": "day",
    "timestamp": "created",
    "map": "limits",
    "struct": "box",
}
COLUMN_ARGUMENTS = [f"<{name}>" for name in SLOT_COLUMNS]
# Types and formats that no column has.
DERIVED_ARGUMENTS = [
    '<text>.cast("binary")',
    '<integer>.cast("string")',
    '<date>.cast("string")',
    "F.to_json(<struct>)",
    'F.concat(F.lit("<a><b>"), <integer>, F.lit("</b></a>"))',
    "F.array(<integers>)",
    "F.array(<struct>)",
    '<integers>.cast("array<float>")',
]
OPAQUE_ARGUMENTS = {
    "variant": ["F.parse_json(F.to_json(<struct>))", "F.parse_json(F.to_json(<integers>))"],
    "time_": ["F.make_time(<integer>, <integer>, <integer>)"],
    "bitmap": ['<text>.cast("binary")'],
    "aes_": ['F.aes_encrypt(<text>, F.lit("0000111122223333"))'],
    "hll_": ["F.hll_sketch_agg(<integer>).over(<window>)"],
    "theta": ["F.theta_sketch_agg(<integer>).over(<window>)"],
    "kll_.*bigint": ["F.kll_sketch_agg_bigint(<integer>).over(<window>)"],
    "kll_.*double": ["F.kll_sketch_agg_double(<double>).over(<window>)"],
    "kll_.*float": ['F.kll_sketch_agg_float(<double>.cast("float")).over(<window>)'],
    "tuple_.*double": ["F.tuple_sketch_agg_double(<integer>, <double>).over(<window>)"],
    "tuple_.*integer": ["F.tuple_sketch_agg_integer(<integer>, <integer>).over(<window>)"],
    "st_geo": ['F.unhex(F.lit("0101000000000000000000F03F0000000000000040"))'],
    "st_": ['F.st_geomfromwkb(F.unhex(F.lit("0101000000000000000000F03F0000000000000040")))'],
    r"Column\.(when|otherwise)": ["F.when(<boolean>, <integer>)"],
}
KEY = 'F.lit("0000111122223333")'
# Candidates for the functions whose arguments the search does not find.
SEED_ARGUMENTS = {
    "aes_encrypt": ("<text>", KEY, 'F.lit("ECB")'),
    "aes_decrypt": (f"F.aes_encrypt(<text>, {KEY})", KEY),
    "assert_true": ("<integer>.isNull() | (<integer> > -999)",),
    "col": ("<integer?>",),
    "collate": ("<text>", '"UTF8_LCASE"'),
    "column": ("<integer?>",),
    "convert_timezone": ('F.lit("UTC")', 'F.lit("Asia/Tokyo")', "<timestamp>"),
    "elt": ("F.lit(2)", "<text>", "<text>"),
    "from_xml": ('F.concat(F.lit("<p><a>"), <integer>, F.lit("</a></p>"))', '"a string"'),
    "java_method": ('F.lit("java.lang.String")', 'F.lit("valueOf")', "<integer>"),
    "map_contains_key": ("<map>", "<text>"),
    "reflect": ('F.lit("java.lang.String")', 'F.lit("valueOf")', "<integer>"),
    "try_reflect": ('F.lit("java.lang.String")', 'F.lit("valueOf")', "<integer>"),
    "to_number": ('<integer>.cast("string")', 'F.lit("999999")'),
    "Column.astype": ("<integer>", '"long"'),
    "Column.cast": ("<integer>", '"long"'),
    "Column.over": ("F.sum(<integer>)", "<window>"),
    "Column.when": ("F.when(<boolean>, <integer>)", "<integer> > 2", "<integer>"),
}
LAMBDAS = {
    1: ["lambda x: x + <integer>", "lambda x: x > <integer>"],
    2: ["lambda x, y: x + y + <integer>", "lambda x, y: y > <integer>", "lambda x, y: x"],
    3: ["lambda k, x, y: x + <integer>"],
}
WINDOW_CONTEXT = "{}.over(<window>)"
SORT_CONTEXT = "F.rank().over(Window.orderBy({}))"
# These return the same value twice in a row, but not in another session or on another day.
SESSION_DEPENDENT = re.compile(r"cur|now|localtimestamp|user|session_user|input_file")
RESULT_TYPES = {"int": "integer", "string": "text", "double": "double", "boolean": "boolean"}


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple[str, ...]
    context: str = "{}"

    def with_argument(self, index: int, argument: str) -> "Call":
        arguments = (*self.arguments[:index], argument, *self.arguments[index + 1 :])
        return replace(self, arguments=arguments)

    def format_source(self) -> str:
        if self.name.startswith("Column."):
            receiver, *arguments = self.arguments
            callee = receiver + self.name.removeprefix("Column")
        else:
            callee, arguments = f"F.{self.name}", self.arguments
        return SLOT.sub(fill_slot, self.context.replace("{}", f"{callee}({', '.join(arguments)})"))


@dataclass(frozen=True)
class Result:
    call: Call
    data_type: str
    values: list[str]


def main(selected_names: list[str]) -> None:
    """With `selected_names`, replaces only those entries. A full run takes about ten minutes."""
    spark = start_spark(connect=False)
    create_inline_views(spark)
    sales = spark.table("sales").select("id", *SLOT_COLUMNS.values())
    methods = {
        f"Column.{name}": method
        for name, method in inspect.getmembers(Column, inspect.isfunction)
        if not name.startswith("_")
    }
    functions = get_column_functions() | methods
    previous = json.loads(OUTPUT_PATH.read_text())["calls"] if selected_names else []
    entries = [entry for entry in previous if entry["name"] not in selected_names]
    for name in selected_names or functions:
        results = list(discover_calls(sales, name, functions[name]))
        entries += [create_entry(sales, functions[name], result) for result in results]
        print(name, len(results), flush=True)
    unsupported = sorted(functions.keys() - {entry["name"] for entry in entries})
    # One line for each call. Prettier ignores the file.
    lines = ",\n".join(map(json.dumps, sorted(entries, key=lambda entry: entry["name"])))
    OUTPUT_PATH.write_text(
        f'{{"unsupported": {json.dumps(unsupported)}, "calls": [\n{lines}\n]}}\n'
    )


def discover_calls(frame: DataFrame, name: str, function: Callable) -> Iterator[Result]:
    """Yields a call with the required parameters, and one with as many as possible."""
    parameters = get_parameters(function)
    if parameters and parameters[-1].kind == inspect.Parameter.VAR_POSITIONAL:
        parameters.append(parameters[-1])
    required = sum(each.default is each.empty for each in parameters)
    literals = read_docstring_literals(name, function)
    result = None
    if name in SEED_ARGUMENTS:
        result = evaluate_call(frame, Call(name, SEED_ARGUMENTS[name]))
    # Some functions declare every parameter optional, and others reject two variadic arguments.
    for count in dict.fromkeys((required, required - 1, len(parameters), 6, 1)):
        if 0 <= count <= len(parameters) and result is None:
            result = find_valid_call(frame, generate_candidates(name, parameters[:count], literals))
    if result is None:
        return
    yield (shortest := maximize_reads(frame, result))
    for index in range(len(result.call.arguments), len(parameters)):
        options = get_literal_arguments(parameters[index], literals.get(index, []))
        options += ["<integer>", "<text>"] if accepts_column(parameters[index]) else []
        call = result.call
        longer = (replace(call, arguments=(*call.arguments, option)) for option in options)
        if (extended := find_valid_call(frame, longer)) is None:
            break
        result = extended
    if len(result.call.arguments) > len(shortest.call.arguments):
        yield maximize_reads(frame, result)


def generate_candidates(
    name: str, parameters: list[inspect.Parameter], literals: dict[int, list[Any]]
) -> Iterator[Call]:
    context = SORT_CONTEXT if re.fullmatch(r"(Column\.)?(asc|desc)(_.*)?", name) else "{}"
    opaque = [
        a for pattern, group in OPAQUE_ARGUMENTS.items() if re.search(pattern, name) for a in group
    ]
    constants = [get_literal_arguments(p, literals.get(i, [])) for i, p in enumerate(parameters)]

    def create_call(choose_argument: Callable[[int], str | None], variant: int = 0) -> Call:
        arguments = (
            (accepts_column(parameter) and choose_argument(index))
            or constants[index][variant % len(constants[index])]
            for index, parameter in enumerate(parameters)
        )
        return Call(name, tuple(arguments), context)

    for first in opaque + COLUMN_ARGUMENTS + DERIVED_ARGUMENTS:
        yield create_call(lambda _, first=first: first)
        for variant in range(2):
            yield create_call(lambda index, first=first: None if index else first, variant)
        for rest in ("<integer>", *opaque):
            yield create_call(lambda index, first=first, rest=rest: rest if index else first)
    # A unit or a format can precede the columns.
    for rest in (*opaque, "<timestamp>", "<integer>", "<text>"):
        yield create_call(lambda index, rest=rest: rest if index else None)
        yield create_call(lambda index, rest=rest: rest if index == len(parameters) - 1 else None)
    for variant in range(3):
        yield create_call(lambda _: None, variant)


def find_valid_call(frame: DataFrame, candidates: Iterator[Call]) -> Result | None:
    """Prefers a call with a non-null value, since nulls would hide a stale read."""
    null_result = None
    for call in dict.fromkeys(candidates):
        result = evaluate_call(frame, call)
        if result and set(result.values) != {"None"}:
            return result
        null_result = null_result or result
    return null_result


def maximize_reads(frame: DataFrame, result: Result) -> Result:
    """Replaces constants with columns, and marks the slots that also accept a column name."""
    for index, argument in enumerate(result.call.arguments):
        if not SLOT.search(argument):
            slot = "<text>" if re.search("['\"]", argument) else "<integer>"
            result = evaluate_call(frame, result.call.with_argument(index, slot)) or result
            argument = result.call.arguments[index]
        if SLOT.fullmatch(argument):
            by_name = evaluate_call(frame, result.call.with_argument(index, f"{argument[:-1]}?>"))
            if by_name and by_name.values == result.values:
                result = by_name
    return result


def evaluate_call(frame: DataFrame, call: Call) -> Result | None:
    try:
        column = eval(call.format_source(), {"F": F, "Window": Window})
        output = frame.withColumn("result", column).select("result")
        # Python has no type for some values, such as year-month intervals.
        values = [repr(row[0]) for row in output.select(F.col("result").cast("string")).collect()]
    except Exception as error:
        needs_window = re.search("MISSING_GROUP_BY|WITHOUT_OVER_CLAUSE", str(error))
        if needs_window and call.context == "{}":
            return evaluate_call(frame, replace(call, context=WINDOW_CONTEXT))
        return None
    return Result(call, output.dtypes[0][1], values)


def create_entry(frame: DataFrame, function: Callable, result: Result) -> dict[str, Any]:
    call = result.call
    version = re.search(r"versionadded:: (\d+)", function.__doc__ or "")
    parameters = get_parameters(function)
    has_keywords = all(each.kind == each.POSITIONAL_OR_KEYWORD for each in parameters)
    repeated = evaluate_call(frame, call)
    is_volatile = SESSION_DEPENDENT.match(call.name) or (call.name, call.arguments) == (
        "unix_timestamp",
        (),
    )
    return {
        "name": call.name,
        "arguments": call.arguments,
        "keywords": [each.name for each in parameters[: len(call.arguments)] if has_keywords],
        "context": call.context,
        "type": RESULT_TYPES.get(result.data_type, "other"),
        "sparkMajor": int(version[1]) if version else 1,
        "isVolatile": bool(is_volatile) or repeated != result,
    }


def fill_slot(match: re.Match) -> str:
    if match[1] == "window":
        return 'Window.orderBy("id")'
    if match[1] not in SLOT_COLUMNS:
        return match[0]
    name = json.dumps(SLOT_COLUMNS[match[1]])
    return name if match[2] else f"F.col({name})"


def accepts_column(parameter: inspect.Parameter) -> bool:
    annotation = str(parameter.annotation)
    return parameter.name == "self" or (
        "Callable" not in annotation and re.search("Column|Any", annotation) is not None
    )


def get_literal_arguments(parameter: inspect.Parameter, documented: list[Any]) -> list[str]:
    annotation = str(parameter.annotation)
    if "Callable" in annotation:
        arities = re.findall(r"Callable\[\[(.*?)\]", annotation)
        return [source for each in arities for source in LAMBDAS[each.count("Column")]]
    defaults = {"bool": True, "int": 2, "float": 0.5, "str": "width", "Dict|Mapping": {}}
    values = documented + [v for name, v in defaults.items() if re.search(name, annotation)]
    takes_only_columns = "ColumnOrName" in annotation or annotation.endswith("Column'>")
    sources = (
        f"F.lit({value!r})" if takes_only_columns else repr(value) for value in values or [2]
    )
    return list(dict.fromkeys(sources))[:4]


def read_docstring_literals(name: str, function: Callable) -> dict[int, list[Any]]:
    """The constants that the docstring's examples pass, by parameter index."""
    offset = name.startswith("Column.")
    names = [each.name for each in get_parameters(function)]
    literals: dict[int, list[Any]] = {}
    examples = doctest.DocTestParser().get_examples(function.__doc__ or "")
    source = "".join(example.source for example in examples)
    for node in ast.walk(ast.parse(source)):
        if get_callee_name(node) != name.removeprefix("Column."):
            continue
        keywords = [(names.index(k.arg), k.value) for k in node.keywords if k.arg in names]
        for index, argument in [*enumerate(node.args, offset), *keywords]:
            is_lit = get_callee_name(argument) == "lit"
            with contextlib.suppress(ValueError):
                value = ast.literal_eval(argument.args[0] if is_lit else argument)
                is_name = isinstance(value, str) and "ColumnOrName" in get_annotation(
                    function, index
                )
                if value is not None and (is_lit or not is_name):
                    literals.setdefault(index, []).append(value)
    return literals


def get_annotation(function: Callable, index: int) -> str:
    parameters = get_parameters(function)
    return str(parameters[min(index, len(parameters) - 1)].annotation)


def get_callee_name(node: ast.AST) -> str | None:
    if not isinstance(node, ast.Call):
        return None
    return getattr(node.func, "attr", None) or getattr(node.func, "id", None)


if __name__ == "__main__":
    main(sys.argv[1:])
