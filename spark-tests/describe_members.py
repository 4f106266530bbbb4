"""Prints the public members of the installed DataFrame classes as JSON. It starts no session.

With `--connect`, the DataFrame and GroupedData are those of Spark Connect.
"""

import inspect
import json
import re
import sys
from typing import Any

import pandas

if "--connect" in sys.argv:
    from pyspark.sql.connect.dataframe import DataFrame
    from pyspark.sql.connect.group import GroupedData
else:
    from pyspark.sql import DataFrame, GroupedData


def list_public_names(owner: type) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def describe_members(owner: type) -> dict[str, Any]:
    return {name: describe_member(owner, name) for name in list_public_names(owner)}


def describe_member(owner: type, name: str) -> dict[str, Any]:
    """Mirrors `IMember` in frame-members.spec.ts."""
    member = inspect.getattr_static(owner, name)
    # `property` has `fget`, and `cached_property` has `func`.
    function = getattr(member, "fget", None) or getattr(member, "func", member)
    if not callable(function):
        return {"parameters": [], "returnType": type(member).__name__}
    signature = inspect.signature(function)
    # PySpark 3.5 creates aliases such as `where` without annotations.
    alias = re.search(r"is an alias for :func:`(\w+)`", function.__doc__ or "")
    if alias and signature.return_annotation is signature.empty:
        return describe_member(owner, alias[1])
    parameters = [
        {
            "name": parameter.name,
            "type": format_annotation(parameter.annotation),
            "isVariadic": parameter.kind is parameter.VAR_POSITIONAL,
        }
        for parameter in list(signature.parameters.values())[1:]
    ]
    return {"parameters": parameters, "returnType": format_annotation(signature.return_annotation)}


def format_annotation(annotation: object) -> str:
    """Returns the type without module prefixes or forward-reference quotes."""
    text = annotation.__name__ if type(annotation) is type else str(annotation)
    text = re.sub(r"ForwardRef\('([^']*)'[^)]*\)|<class '([^']*)'>", r"\1\2", text)
    return re.sub(r"(?:\w+\.)+(?=\w)", "", text)


# Instance attributes, such as `is_cached`, appear only in the source of the class.
attribute_names = re.findall(r"\bself\.([a-z]\w*)(?:: .+)? = ", inspect.getsource(DataFrame))
json.dump(
    {
        "frame": describe_members(DataFrame),
        "groupedFrame": describe_members(GroupedData),
        "attributeNames": attribute_names + list(inspect.get_annotations(DataFrame)),
        "pandasNames": list_public_names(pandas.DataFrame),
    },
    sys.stdout,
)
