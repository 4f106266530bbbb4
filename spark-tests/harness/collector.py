"""Collects the schema and rows of DataFrames, and executes each distinct plan once."""

from collections import deque
from typing import Any

from pyspark.sql import DataFrame, SparkSession

# Enough for both runs of a program and of its rewrite.
PLAN_CACHE_SIZE = 12


class FrameCollector:
    def __init__(self, spark: SparkSession) -> None:
        # Spark Connect does not expose optimized plans.
        self._has_plans = isinstance(spark, SparkSession)
        self._recent_plans: deque[tuple[int, Any, list[str], list[str]]] = deque(
            maxlen=PLAN_CACHE_SIZE
        )

    def collect_frames(self, frames: dict[str, DataFrame]) -> dict[str, dict[str, list[str]]]:
        distinct = {id(frame): frame for frame in frames.values()}
        contents = {key: self._collect_frame(frame) for key, frame in distinct.items()}
        return {name: contents[id(frame)] for name, frame in frames.items()}

    def _collect_frame(self, frame: DataFrame) -> dict[str, list[str]]:
        schema = [column.json() for column in frame.schema]
        rows = self._collect_cached_rows(frame, schema) if self._has_plans else collect_rows(frame)
        return {"schema": schema, "rows": rows}

    def _collect_cached_rows(self, frame: DataFrame, schema: list[str]) -> list[str]:
        # `sameSemantics` compares analyzed plans, which always differ after a rewrite.
        plan = frame._jdf.queryExecution().optimizedPlan()
        plan_hash = plan.semanticHash()
        for cached_hash, cached_plan, cached_schema, rows in self._recent_plans:
            if (cached_hash, cached_schema) == (plan_hash, schema) and plan.sameResult(cached_plan):
                return rows
        rows = collect_rows(frame)
        self._recent_plans.append((plan_hash, plan, schema, rows))
        return rows


def collect_rows(frame: DataFrame) -> list[str]:
    return sorted(repr(tuple(row)) for row in frame.collect())
