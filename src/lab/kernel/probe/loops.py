"""Finds the loops that stack projections in the functions that a cell can call."""

from __future__ import annotations

import ast
import linecache
import os
import sys
import tokenize
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from .frames import get_attributes, list_class_dicts

STACKING_METHODS = {
    "drop",
    "fillna",
    "select",
    "selectExpr",
    "toDF",
    "withColumn",
    "withColumnRenamed",
    "withColumns",
    "withColumnsRenamed",
}
SKIPPED_PACKAGES = {"IPython", "matplotlib", "numpy", "pandas", "polars", "py4j", "pyspark"}
STANDARD_LIBRARY_DIRECTORY = os.path.dirname(os.__file__)
MAX_OBJECTS = 1000
MAX_LOOPS = 3


def find_loops(namespace: dict[str, Any], names: list[str]) -> list[dict[str, Any]]:
    """Returns the loops that are reachable from a cell that uses `names`, nearest first."""
    functions = list(iterate_reachable_functions(namespace, names))
    stacking_names = set(STACKING_METHODS)
    # A caller precedes its callees, and stacks if one of them does.
    for function, _ in reversed(functions):
        if stacking_names & list_names(function.__code__):
            stacking_names.add(function.__code__.co_name)
    loops: dict[tuple[str, int], dict[str, Any]] = {}
    for function, entry in functions:
        code = function.__code__
        if not stacking_names & list_names(code):
            continue
        is_in_notebook = function.__globals__ is namespace
        with suppress(OSError, SyntaxError, ValueError):
            source = read_source(code.co_filename, is_in_notebook)
            for line, callee in find_stacking_calls(source, code, stacking_names):
                loops[code.co_filename, line] = {
                    "path": None if is_in_notebook else format_path(code.co_filename, namespace),
                    "line": line,
                    "code": source.split("\n")[line - 1].strip(),
                    "function": code.co_name,
                    "callee": callee,
                    "entry": entry,
                }
    return list(loops.values())[:MAX_LOOPS]


def iterate_reachable_functions(
    namespace: dict[str, Any], names: list[str]
) -> Iterator[tuple[FunctionType, str]]:
    """Yields each function with the cell's name that leads to it, breadth first."""
    queue = deque((namespace[name], frozenset(names), name) for name in names if name in namespace)
    visited: set[tuple[int, Any]] = set()
    while queue and len(visited) < MAX_OBJECTS:
        value, used_names, entry = queue.popleft()
        is_function = type(value) is FunctionType
        key = (id(value), None if is_function else used_names)
        if key in visited:
            continue
        visited.add(key)
        if not is_function:
            queue.extend((member, used_names, entry) for member in list_members(value, used_names))
        elif not is_library_function(value):
            yield value, entry
            code_names = list_names(value.__code__)
            queue.extend((used, code_names, entry) for used in list_referents(value, code_names))
        elif "__wrapped__" in vars(value):
            queue.append((vars(value)["__wrapped__"], used_names, entry))


def list_members(value: Any, used_names: frozenset[str]) -> list[Any]:
    """Returns what code that uses `used_names` can call on a module, a class or an instance."""
    kind = type(value)
    if kind is MethodType:
        return [value.__func__, value.__self__]
    if kind is staticmethod or kind is classmethod:
        return [value.__func__]
    if kind is partial:
        return [value.func]
    if kind is list or kind is tuple or kind is dict:
        items = list(value.values() if kind is dict else value) if len(value) < 100 else []
        return [item for item in items if callable(item)]
    if kind is ModuleType:
        return [vars(value)[name] for name in sorted(used_names) if name in vars(value)]
    is_class = issubclass(kind, type)
    members: dict[str, Any] = {}
    for class_dict in reversed(list_class_dicts(value if is_class else kind)):
        members.update(class_dict)
    members.update({} if is_class else get_attributes(value))
    # A method reaches the others through `self`.
    implicit_names = {"__init__"} if is_class else {"__call__", "__wrapped__"}
    names = sorted((used_names | implicit_names) & members.keys())
    for name in names:
        if type(members[name]) is FunctionType:
            names.extend(sorted(list_names(members[name].__code__) & members.keys() - {*names}))
    return [members[name] for name in names]


def list_referents(function: FunctionType, names: frozenset[str]) -> list[Any]:
    """Returns the globals and the closure of `function`, and the modules that it imports."""
    scopes = (function.__globals__, sys.modules)
    referents = [scope[name] for name in sorted(names) for scope in scopes if name in scope]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The cell is empty.
            referents.append(cell.cell_contents)
    return referents


def is_library_function(function: FunctionType) -> bool:
    path = function.__code__.co_filename
    is_standard = path.startswith(STANDARD_LIBRARY_DIRECTORY) and "site-packages" not in path
    package = str(function.__globals__.get("__name__")).partition(".")[0]
    return is_standard or package in SKIPPED_PACKAGES


def list_names(code: CodeType) -> frozenset[str]:
    nested = (list_names(constant) for constant in code.co_consts if type(constant) is CodeType)
    return frozenset(code.co_names).union(*nested)


def read_source(path: str, is_in_notebook: bool) -> str:
    if is_in_notebook and path in linecache.cache:
        return "".join(linecache.getlines(path))
    with tokenize.open(path) as file:
        return file.read()


@lru_cache(maxsize=4)
def list_definitions(source: str) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]


def find_stacking_calls(source: str, code: CodeType, names: set[str]) -> Iterator[tuple[int, str]]:
    """Yields the line and the callee of each loop in `code` that reassigns a frame from itself."""
    # The file may have changed since it was imported.
    definition = min(
        (node for node in list_definitions(source) if node.name == code.co_name),
        key=lambda node: abs(node.lineno - code.co_firstlineno),
        default=None,
    )
    for node in ast.walk(definition) if definition else ():
        callees = [callee for value in list_carried_values(node) for callee in list_callees(value)]
        if first := min((callee for callee in callees if callee[1] in names), default=None):
            yield first


def list_carried_values(node: ast.AST) -> Iterable[ast.expr]:
    """Returns the expressions with which a loop or a `reduce` updates its accumulator."""
    if isinstance(node, ast.Call) and get_name(node.func) == "reduce":
        return node.args[:1]
    if not isinstance(node, (ast.For, ast.While)):
        return []
    assignments = [child for child in ast.walk(node) if isinstance(child, ast.Assign)]
    # The first assignment of each target must read it, or each iteration starts a new frame.
    is_carried: dict[str, bool] = {}
    values = []
    for assignment in sorted(assignments, key=lambda child: child.lineno):
        target = ast.unparse(assignment.targets[0])
        reads = (ast.Name, ast.Attribute, ast.Subscript)
        operands = (child for child in ast.walk(assignment.value) if isinstance(child, reads))
        if is_carried.setdefault(target, any(ast.unparse(child) == target for child in operands)):
            values.append(assignment.value)
    return values


def list_callees(value: ast.expr) -> list[tuple[int, str]]:
    """Returns the line and the name of each method or function that `value` mentions."""
    nodes = (node for node in ast.walk(value) if isinstance(node, (ast.Name, ast.Attribute)))
    return [(node.end_lineno or node.lineno, get_name(node)) for node in nodes]


def get_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def format_path(path: str, namespace: dict[str, Any]) -> str:
    """Returns `path` relative to its package's parent, or to the kernel's initial directory."""
    _, separator, installed_path = path.rpartition("site-packages" + os.sep)
    if separator:
        return installed_path.replace(os.sep, "/")
    # IPython's directory history starts where the kernel started.
    history = namespace.get("_dh")
    directory = history[0] if type(history) is list and history else os.getcwd()
    return os.path.relpath(path, directory).replace(os.sep, "/")
