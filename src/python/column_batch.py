# ColumnBatch, format version 1. Written by withcolumns.
import builtins as _builtins
import re as _re
from contextlib import suppress as _suppress
from typing import Any as _Any

from pyspark.sql import Column as _Column
from pyspark.sql import DataFrame as _DataFrame
from pyspark.sql import functions as _F


class ColumnBatch:
    """Merges independent column operations into few calls, with the same result."""

    # Applied alone: hidden reads, generators, and functions that block filter pushdown.
    _BARRIER = _re.compile(
        r"^$|(^|[(,]|distinct|[\w`*]\s*\.)\s*\*(?!\()|(resolvedstar|regex)\(|/\*|--.*\n"
        r"|\$\{|more fields|subquery|\(\[(?!ljava)|\(\s*(from|table|values)\s"
        r"|\b(select|[ir]?like|regexp(_like)?)\b|\b(\w*(explode|identifier|reflect)\w*"
        r"|inline\w*|stack|json_tuple|\w*window|java_method|udf|array_join|uuid"
        r"|rand\w*|shuffle|uniform|aes_encrypt|input_file_\w+|\w+_id)`?\s*\("
    )
    # Words that precede a parenthesis and are not UDFs.
    _SYNTAX = _re.compile(
        r"and|or|not|in|if|case|then|else|(try_)?cast|decimal|isnotnull|power|negative"
        r"|over|by|window(expression|spec|frame)|(partition|order)by|unspecifiedframe"
        r"|(update_|drop_?|with)fields?|lambdafunction"
    )

    def __init__(self, df: _DataFrame) -> None:
        self._reset_state(df)

    def _reset_state(self, df: _DataFrame) -> "ColumnBatch":
        self._df = df
        # Each operation is (kind, old name, new name, argument, Column text).
        self._pending: list[tuple[str, str, str, _Any, str]] = []
        self._names: dict[int, str | None] = {}  # None marks a dropped column.
        self._indexes: dict[str, list[int]] = {}
        self._replayed_count = 0
        self._has_duplicates = False
        return self

    def set_column(self, name: str, column: _Column) -> "ColumnBatch":
        text = self._get_text(column)
        if self._BARRIER.search(text) or len(self._find_fences(text)) > 1:
            return self._reset_state(self.apply().withColumn(name, column))
        self._pending.append(("set", name, name, column, text))
        return self

    def rename_column(self, old: str, new: str) -> "ColumnBatch":
        self._pending.append(("rename", old, new, new, ""))
        return self

    def drop_column(self, *columns: _Any) -> "ColumnBatch":
        if [column for column in columns if not isinstance(column, _builtins.str)]:
            return self._reset_state(self.apply().drop(*columns))
        self._pending += [("drop", name, name, None, "") for name in columns]
        return self

    @_builtins.property
    def columns(self) -> "list[str]":
        """The value of `df.columns` after the pending operations."""
        operations = self._pending[self._replayed_count :]
        if not self._names:
            value = self._df.sparkSession.conf.get("spark.sql.caseSensitive", "false")
            self._is_case_sensitive = "true" in f"{value}".lower()
            operations[:0] = [("add", c, c, None, "") for c in self._df.columns]
        for kind, old, new, _, _ in operations:
            indexes = [] if kind == "add" else self._indexes.pop(self._get_key(old), [])
            if kind in ("add", "set") and not indexes:
                indexes = [len(self._names)]
            self._names.update((i, None if kind == "drop" else new) for i in indexes)
            if kind != "drop":
                self._indexes.setdefault(key := self._get_key(new), []).extend(indexes)
                self._has_duplicates |= len(self._indexes[key]) > 1
        self._replayed_count = len(self._pending)
        return [name for name in self._names.values() if name is not None]

    def apply(self) -> _DataFrame:
        """Applies the pending operations and returns the resulting DataFrame."""
        df, (stages, is_reordered) = self._df, self._schedule_stages()
        can_merge = len(stages) < len(self._pending) and self._is_text_supported()
        needs_names = is_reordered or "rename" in {stage[0] for stage in stages}
        names = self.columns if can_merge and needs_names else []  # An RPC on Connect.
        if not can_merge or self._has_duplicates:
            names, stages = [], [(op[0], "", {op[1]: op[3]}) for op in self._pending]
        for kind, fence, items in stages:
            has_udfs = fence == "udf" and len(items) > 1
            if kind == "drop":
                df = df.drop(*items)
            elif kind == "set" and (not has_udfs or self._can_merge_udfs(df, items)):
                df = df.withColumns(items)
            elif kind == "rename" and names and hasattr(df, "withColumnsRenamed"):
                df = df.withColumnsRenamed(items)
            else:
                for item in items.items():
                    df = (df.withColumn if fence else df.withColumnRenamed)(*item)
        if names and is_reordered and df.columns != names:
            df = df.select(*["`" + name.replace("`", "``") + "`" for name in names])
        return self._reset_state(df)._df if self._pending else df

    def _schedule_stages(self) -> "tuple[list[tuple[str, str, _Any]], bool]":
        """Gives each operation the lowest level above the ones it conflicts with."""
        lengths = {len(self._tokenize(n)) for op in self._pending for n in op[1:3]}
        stages: dict[tuple[int, str, str], dict[str, _Any]] = {}
        written: dict[tuple[str, ...], int] = {}
        accessed: dict[tuple[str, ...], int] = {}
        last_fence, set_order = (0, ""), []
        for kind, old, new, argument, text in self._pending:
            words, fence = (*self._tokenize(text), ""), "".join(self._find_fences(text))
            reads = {words[i : i + n] for i, _ in enumerate(words) for n in lengths}
            writes = {self._tokenize(old), self._tokenize(new)}
            levels = [written.get(name, 0) for name in reads]
            levels += [accessed.get(name, 0) for name in writes]
            if kind == "set":  # Only an equal fence may join the last fence's stage.
                levels.append(last_fence[0] - (fence == last_fence[1] != ""))
            level = sorted(levels)[-1] + 1
            written |= {name: level for name in writes}
            accessed |= {n: level for n in reads | writes if accessed.get(n, 0) < level}
            stages.setdefault((level, kind, fence), {})[old] = argument
            set_order += [(level, fence)] if kind == "set" else []
            last_fence = (level, fence) if fence else last_fence
        ordered = [(key[1], key[2], stages[key]) for key in sorted(stages)]
        return ordered, set_order != sorted(set_order)

    def _find_fences(self, text: str) -> "set[str]":
        """Returns the windows and possible UDFs, which can block filter pushdown."""
        text = _re.sub(r"(rows|range) between [-\w ]*|windowframe\([^()]*\)", "", text)
        window = r"(?s)(?:\bover\s*|windowspec)(?=(\((?:[^()]|\([^()]*\))*\)|\(.*))"
        return {*_re.findall(window, text), *("udf" for _ in self._find_udfs(text))}

    def _find_udfs(self, text: str) -> "set[str]":
        names = _re.findall(r"\b(\w+)[>`]?\s*\(", text)
        return {n for n in names if not (hasattr(_F, n) or self._SYNTAX.fullmatch(n))}

    def _can_merge_udfs(self, df: _DataFrame, items: "dict[str, _Column]") -> bool:
        """Excludes nondeterministic UDFs and, from Spark 4, possible Scala UDFs."""
        spark, columns = df.sparkSession, items.values()
        with _suppress(Exception):  # Spark rejects a nondeterministic join condition.
            _ = df.join(spark.sql("SELECT 0"), _F.struct(*columns).isNull()).schema
            texts = [self._get_text(c) for c in columns] if spark.version >= "4" else []
            text = " ".join(t for t in texts if "columnnodeexpression(" not in t)
            names = self._find_udfs(text)  # Only a registered UDF can be a Scala UDF.
            return not any(spark.catalog.functionExists(f"`{n}`") for n in names)
        return False

    def _is_text_supported(self) -> bool:
        """Checks that the undocumented `str(Column)` shows reads and windows."""
        text = self._get_text(_F.expr("sum(a) over ()") + _F.trim("b"))
        return {"a", "b", "over"} <= {*self._tokenize(text)}

    def _get_key(self, name: str) -> str:
        upper = [c if len(c.upper()) > 1 else c.upper() for c in name]  # As in Java.
        return name if self._is_case_sensitive else "".join(c.lower()[0] for c in upper)

    def _get_text(self, column: _Column) -> str:
        with _suppress(Exception):  # An empty text is a barrier.
            [text] = _re.findall(r"(?s)^column<'(.*)'>$", f"{column}".lower())
            return _re.sub(r"(?:unresolved|call)function\('?([^,']*)'?,", r"\1(", text)
        return ""

    def _tokenize(self, text: str) -> "tuple[str, ...]":
        return (*_re.findall(r"\w+", text.upper().casefold().replace("\u0307", "")),)
