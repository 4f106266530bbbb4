"""Compares the core's table of argument roles with the installed PySpark."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import Any

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

from . import arguments
from .arguments import MARKER
from .session import SPARK_VERSION

Signature = dict[str, Any]

# These run any function by name, so the core must treat them as unknown.
OPAQUE = {"call_function", "call_udf"}
# PySpark 3.5 reads a string here as a column name. The table serves every version.
READ_BEFORE_4 = {
    "count_min_sketch(eps)",
    "count_min_sketch(confidence)",
    "count_min_sketch(seed)",
    "hll_sketch_agg(lgConfigK)",
    "hll_union_agg(allowDifferentLgConfigK)",
    "regexp_extract_all(idx)",
    "regexp_instr(idx)",
}
# Some clients take a Column here, but Spark refuses one that reads anything. Each entry has a
# constant that works, and a column of the same type.
CONSTANTS = {
    "round(scale)": (lambda x: F.round("cost", x), 1, "id"),
    "bround(scale)": (lambda x: F.bround("cost", x), 1, "id"),
    "from_json(schema)": (lambda x: F.from_json("item", x), "a int", "'a int' || left(region, 0)"),
    "first(ignorenulls)": (lambda x: F.first("cost", x), True, "id > 0"),
    "last(ignorenulls)": (lambda x: F.last("cost", x), True, "id > 0"),
    "sort_array(asc)": (lambda x: F.sort_array("tags", x), True, "id > 0"),
    "lag(offset)": (lambda x: F.lag("cost", x).over(Window.orderBy("id")), 1, "id"),
    "lead(offset)": (lambda x: F.lead("cost", x).over(Window.orderBy("id")), 1, "id"),
    "nth_value(offset)": (lambda x: F.nth_value("cost", x).over(Window.orderBy("id")), 1, "id"),
    "ntile(n)": (lambda x: F.ntile(x).over(Window.orderBy("id")), 1, "id"),
    "rand(seed)": (lambda x: F.rand(x), 1, "id"),
    "randn(seed)": (lambda x: F.randn(x), 1, "id"),
}
# Their examples fix the random part, or have the trait from the `GROUP BY` around them.
MISLEADING_EXAMPLES = {"aes_encrypt", "window", "session_window", "grouping", "grouping_id"}


def find_table_mismatches(
    spark: SparkSession, functions: dict[str, Signature], methods: dict[str, Signature]
) -> list[str]:
    installed = arguments.get_column_functions() | prefix_method_names(
        arguments.get_column_methods()
    )
    table = functions | prefix_method_names(methods)
    mismatches = [f"{name} is missing" for name in installed.keys() - table.keys() - OPAQUE]
    for name in installed.keys() & table.keys():
        mismatch = list(find_parameter_mismatches(name, installed[name], table[name]))
        mismatches += mismatch or find_role_mismatches(name, installed[name], table[name])
    mismatches += find_constant_mismatches(spark)
    # Only a classic session shows Spark's own view of a function.
    if isinstance(spark, SparkSession):
        mismatches += find_trait_mismatches(spark, functions)
    return sorted(mismatches)


def prefix_method_names(methods: dict[str, Any]) -> dict[str, Any]:
    return {f"Column.{name}": value for name, value in methods.items()}


def find_parameter_mismatches(name: str, function: Callable, signature: Signature) -> Iterator[str]:
    """An older PySpark may lack the last parameters."""
    actual = [(p.name, p.kind == p.VAR_POSITIONAL) for p in arguments.get_parameters(function)]
    listed = [(p["name"], p["variadic"]) for p in signature["parameters"]]
    if actual != (listed if SPARK_VERSION >= (4, 0) else listed[: len(actual)]):
        yield f"{name} takes {actual}"


def find_role_mismatches(name: str, function: Callable, signature: Signature) -> Iterator[str]:
    for index, declared in enumerate(arguments.get_parameters(function)):
        role = signature["parameters"][index]["role"]
        label = f"{name}({declared.name})"
        if label in CONSTANTS:
            continue
        if (role == "lambda") != ("Callable" in str(declared.annotation)):
            yield f"{label} is declared as {declared.annotation}"
        if role == "scalar" and re.search("Column|Any", str(declared.annotation)):
            yield f"{label} is declared as {declared.annotation}"
        if role in ("value", "scalar", "plain"):
            if not arguments.accepts_sample_argument(function, index):
                yield f"{label} could not be probed"
            if arguments.reads_marker(function, index, MARKER):
                yield f"{label} reads the column that a string names"
        if role == "plain" and arguments.reads_marker(function, index, F.col(MARKER)):
            yield f"{label} reads a Column"
        if role.startswith("column") and SPARK_VERSION >= (4, 0) and label not in READ_BEFORE_4:
            if not arguments.reads_marker(function, index, MARKER):
                yield f"{label} takes a string as a value"


def find_constant_mismatches(spark: SparkSession) -> Iterator[str]:
    orders = spark.table("orders")
    for label, (call, constant, varying) in CONSTANTS.items():
        orders.select(call(constant)).collect()
        with contextlib.suppress(Exception):
            orders.select(call(F.expr(varying))).collect()
            yield f"{label} reads a Column"


def find_trait_mismatches(spark: SparkSession, functions: dict[str, Signature]) -> Iterator[str]:
    for name, signature in functions.items():
        plan = None if name in MISLEADING_EXAMPLES else get_example_plan(spark, name)
        if plan is None:
            continue
        if re.search(r"\b(Generate|Expand) ", plan.toString()):
            trait = "generator"
        else:
            trait = None if plan.deterministic() else "nondeterministic"
        if trait != signature.get("trait"):
            yield f"{name} has the trait {trait}"


def get_example_plan(spark: SparkSession, name: str) -> Any:
    """The analyzed plan of the first query in Spark's documentation of the SQL function, if any."""
    with contextlib.suppress(Exception):
        identifier = spark._jvm.org.apache.spark.sql.catalyst.FunctionIdentifier(name)
        function_info = spark._jsparkSession.sessionState().catalog().lookupFunctionInfo(identifier)
        query = re.search(r"> (SELECT .*);", function_info.getExamples())[1]
        return spark.sql(query)._jdf.queryExecution().analyzed()
