"""Reads the plans of Spark Connect from its client."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from .plans import KEEP_COLUMNS, build_column_lookup


class ConnectPlans:
    """Reads the client's plan objects. Sends no request to the server."""

    def __init__(self, frames: list[Any]) -> None:
        self._schemas = {
            id(frame._plan): vars(frame)["_cached_schema"]
            for frame in frames
            if vars(frame).get("_cached_schema") is not None
        }

    def get_key(self, frame: Any) -> str:
        return str(frame._plan._plan_id)

    def iterate_nodes(self, frame: Any) -> Iterator[tuple[str, str]]:
        visited: set[int] = set()
        branches = [frame._plan]
        while branches:
            for node in self._iterate_chain(branches.pop()):
                if id(node) in visited:
                    break
                visited.add(id(node))
                yield type(node).__name__, str(node._plan_id)
                second = vars(node).get("right") or vars(node).get("other")
                if second:
                    branches.append(second)
            yield "", ""

    def look_up_columns(self, frame: Any, names: list[str]) -> dict[str, Any] | None:
        """Like `ClassicPlans.look_up_columns`. Returns None if the client cannot infer columns."""
        columns: dict[str, str] | None = None
        seen: set[str] = set()
        for node in reversed(list(self._iterate_chain(frame._plan))):
            if columns is None:  # The input schema is unknown, so a removed name may exist.
                seen.update(self._get_removed_names(node))
            columns = self._derive_columns(node, columns, seen)
        return None if columns is None else build_column_lookup(columns.values(), names, seen)

    def _derive_columns(
        self, node: Any, columns: dict[str, str] | None, seen: set[str]
    ) -> dict[str, str] | None:
        """Updates the child's `columns`, keyed by lowercase name, to those of `node`."""
        kind = type(node).__name__
        added = self._get_declared_columns(node, columns)
        if added is not None:
            columns = {}
        elif columns is None:
            return None
        elif kind == "WithColumns":
            added = node._columnNames
        elif kind == "WithColumnsRenamed":
            renames = node._colsMap
            added = [renames[old] for old in renames if old.lower() in columns]
            if added:  # One rename may feed the next.
                seen.update(renames.values())
        elif kind == "Drop" or kind in KEEP_COLUMNS:
            added = []
        else:
            return None
        for name in self._get_removed_names(node):
            columns.pop(name.lower(), None)
        columns.update((name.lower(), name) for name in added)
        seen.update(added)
        return columns

    def _get_declared_columns(self, node: Any, child: dict[str, str] | None) -> list[str] | None:
        """Returns all columns of `node` if it declares them, else None."""
        kind = type(node).__name__
        if id(node) in self._schemas:
            return list(self._schemas[id(node)].names)
        if kind == "Range":
            return ["id"]
        if kind == "ToDF":
            return list(node._cols)
        if kind == "LocalRelation" and node._schema:
            return [field["name"] for field in json.loads(node._schema)["fields"]]
        if kind == "LocalRelation":
            return list(node._table.schema.names)
        return self._get_selected_names(node._columns, child) if kind == "Project" else None

    def _get_selected_names(
        self, columns: list[Any], child: dict[str, str] | None
    ) -> list[str] | None:
        names: list[str] = []
        for column in columns:
            fields = {} if isinstance(column, str) else vars(column._expr)
            name = fields.get("_unparsed_identifier", column)
            is_star = fields.get("_unparsed_target", "") is None
            if "_alias" in fields:
                names += fields["_alias"]
            elif isinstance(name, str) and name.replace(" ", "_").isidentifier():
                names.append(name)
            elif child and (is_star or (isinstance(name, str) and name == "*")):
                names += child.values()
            else:
                return None
        return names

    def _get_removed_names(self, node: Any) -> list[str]:
        if type(node).__name__ == "Drop":
            return [column for column in node._columns if isinstance(column, str)]
        return list(vars(node).get("_colsMap", ()))

    def _iterate_chain(self, node: Any) -> Iterator[Any]:
        while node is not None:
            yield node
            node = node._child
