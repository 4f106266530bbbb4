"""Finds DataFrames in variables, containers and attributes, and calls none of the user's code."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any

from .session import get_imported, has_jvm

FRAME_MODULES = (
    "pyspark.sql.classic.dataframe",
    "pyspark.sql.dataframe",
    "pyspark.sql.connect.dataframe",
)
MAX_NESTING = 3
MAX_ITEMS_PER_CONTAINER = 200
MAX_ITEMS_PER_VARIABLE = 2000
SCALAR_TYPE_IDS = {id(kind) for kind in (str, bytes, int, float, bool, type(None))}


def find_frames(namespace: dict[str, Any], containers: Iterable[str]) -> dict[str, Any]:
    """Returns frames by their Python expression. Searches inside the variables `containers`."""
    # Exact types are compared, as `isinstance` may call the user's `__class__`.
    frame_types = (get_imported(module, "DataFrame") for module in FRAME_MODULES)
    type_ids = {id(kind) for kind in frame_types if kind}
    if not type_ids:
        return {}
    # `_`, `__` and `_12` are IPython's names for displayed results.
    frames = {
        name: value
        for name, value in list(namespace.items())
        if id(type(value)) in type_ids and name.strip("_0123456789")
    }
    for name in containers:
        if name in namespace and name not in frames and name not in ("In", "Out"):
            with suppress(RuntimeError):  # Another thread has resized a container.
                frames.update(find_nested_frames(name, namespace[name], type_ids))
    return {path: frame for path, frame in frames.items() if is_live(frame)}


def find_nested_frames(name: str, root: Any, type_ids: set[int]) -> Iterator[tuple[str, Any]]:
    queue = deque([(name, root, 0)])
    visited = {id(root)}
    item_count = 0
    while queue and item_count < MAX_ITEMS_PER_VARIABLE:
        path, container, nesting = queue.popleft()
        for template, key, value in islice(iterate_members(container), MAX_ITEMS_PER_CONTAINER):
            item_count += 1
            if id(type(value)) in SCALAR_TYPE_IDS or id(value) in visited:
                continue
            visited.add(id(value))
            is_literal = template == "[{}]" and type(key) is str
            member = path + template.format(
                json.dumps(key, ensure_ascii=False) if is_literal else key
            )
            if id(type(value)) in type_ids:
                yield member, value
            elif nesting + 1 < MAX_NESTING:
                queue.append((member, value, nesting + 1))


def iterate_members(container: Any) -> Iterator[tuple[str, Any, Any]]:
    """Yields (accessor template, key, value). The base types' methods bypass any override."""
    kind = type(container)
    if issubclass(kind, dict):
        items = list(islice(dict.items(container), MAX_ITEMS_PER_CONTAINER))
        for index, (key, value) in enumerate(items):
            # Formatting another key would call its `__repr__`.
            yield "[{}]", key if id(type(key)) in SCALAR_TYPE_IDS else f"<key {index}>", value
    elif issubclass(kind, (list, tuple)):
        base: Any = list if issubclass(kind, list) else tuple
        for index, value in enumerate(base.__iter__(container)):
            yield "[{}]", index, value
    elif not issubclass(kind, (type, ModuleType, FunctionType)) and not is_spark_class(kind):
        for name, value in get_attributes(container).items():
            yield ".{}", name, value


def list_class_dicts(kind: type) -> list[Any]:
    """Returns the `__dict__` of `kind` and its bases, without calling a metaclass."""
    descriptors = vars(type)
    return [descriptors["__dict__"].__get__(base) for base in descriptors["__mro__"].__get__(kind)]


def is_spark_class(kind: type) -> bool:
    module = list_class_dicts(kind)[0].get("__module__")
    return type(module) is str and module.startswith(("pyspark.", "py4j."))


def get_attributes(instance: Any) -> dict[str, Any]:
    """Reads the instance dictionary and the slots, and no property."""
    attributes: dict[str, Any] = {}
    for members in list_class_dicts(type(instance))[:-1]:
        descriptor = members.get("__dict__")
        if id(type(descriptor)) in (id(GetSetDescriptorType), id(MemberDescriptorType)):
            items = islice(dict.items(descriptor.__get__(instance)), MAX_ITEMS_PER_CONTAINER)
            attributes.update((name, value) for name, value in items if type(name) is str)
        for name, slot in members.items() if "__slots__" in members else ():
            if type(slot) is MemberDescriptorType:
                try:
                    attributes[name] = slot.__get__(instance)
                except AttributeError:
                    continue
    return attributes


def is_live(frame: Any) -> bool:
    context = vars(frame).get("_sc")
    return context is None or has_jvm(context)
