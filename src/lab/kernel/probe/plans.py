"""What classic and Connect plans have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

# Plan nodes, by their class names in Catalyst and in the Connect client.
PROJECTIONS = {"Project", "WithColumns", "WithColumnsRenamed", "Drop", "ToDF"}
KEEP_COLUMNS = {
    "Deduplicate",
    "Filter",
    "Hint",
    "Limit",
    "NADrop",
    "NAFill",
    "NAReplace",
    "Repartition",
    "RepartitionByExpression",
    "Sample",
    "Sort",
    "SubqueryAlias",
}
# These have one child, and do not end a stack of projections.
WITHIN_STACK = KEEP_COLUMNS | {"Generate", "ResolvedHint", "Window"}


def group_stacks(nodes: Iterator[tuple[str, str]]) -> list[str]:
    """Groups pre-order (kind, id) `nodes` into projection stacks of space-separated ids."""
    stacks: list[list[str]] = [[]]
    for kind, node_id in nodes:
        if kind in PROJECTIONS:
            stacks[-1].append(node_id)
        elif kind not in WITHIN_STACK and stacks[-1]:
            stacks.append([])
    return [" ".join(stack) for stack in stacks if stack]


def build_column_lookup(
    columns: Iterable[str], names: list[str], seen: Iterable[str]
) -> dict[str, Any]:
    """`seen` holds the columns of the plan's nodes."""
    columns, seen = list(columns), set(seen)
    folded = {name.casefold() for name in seen}
    existed = {name: name.casefold() in folded for name in names}
    lookup: dict[str, Any] = {"columns": columns, "existed": existed}
    if not all(existed.values()):
        lookup["removed"] = sorted(seen.difference(columns))
    return lookup
