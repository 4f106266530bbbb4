"""Builds the report for one request."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from itertools import islice
from typing import Any

from .classic import ClassicPlans
from .connect import ConnectPlans
from .frames import find_frames
from .plans import group_stacks
from .session import can_import_spark, describe_session, get_connect_session, get_imported, has_jvm
from .shell import restore_failure_flag

# Once both limits are exceeded, the remaining frames are deferred to the next probe.
BUDGET_SECONDS = 0.05
MIN_FRAME_COUNT = 5
# A plan that joins or unions itself repeatedly has exponentially many nodes.
MAX_NODES = 3000
# A cell that creates fewer frames gets no finding, so its loops are not searched.
MIN_CREATED_COUNT = 3

classic_plans = ClassicPlans(None)
previous_created_count = 0


def build_report(namespace: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    global previous_created_count
    if request["hasLastCellFailed"]:
        restore_failure_flag()
    frames = find_frames(namespace, request["containers"])
    report: dict[str, Any] = {
        "spark": None,
        "canImportSpark": can_import_spark(),
        "createdCount": None,
        "variables": list(frames),
        "loops": [],
        **describe_frames(frames, request),
    }
    # Each part reads private fields, and must not fail the others if a release lacks one.
    with suppress(Exception):
        report["spark"] = describe_session()
    with suppress(Exception):
        report["createdCount"] = count_created_frames()
    count = report["createdCount"]
    if request["calledNames"] and (
        count is None or count - previous_created_count >= MIN_CREATED_COUNT
    ):
        with suppress(Exception):
            from .loops import find_loops

            report["loops"] = find_loops(namespace, request["calledNames"])
    previous_created_count = count or 0
    return report


def describe_frames(frames: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    deadline = time.perf_counter() + BUDGET_SECONDS
    connect_plans = ConnectPlans(list(frames.values()))
    requested = [name for name in request["variables"] if name in frames]
    nested = [path for path in frames if re.search(r"[.\[]", path)]
    reports: dict[str, Any] = {}
    for path in dict.fromkeys([*requested, *nested, *(frames if request["includeAll"] else ())]):
        frame, names = frames[path], request["columnLookup"].get(path)
        with suppress(Exception):  # A failure on one frame must not affect the others.
            is_connect = "_plan" in vars(frame)
            plans = connect_plans if is_connect else get_classic_plans(frame._sc._gateway)
            key = plans.get_key(frame)
            if key == request["knownKeys"].get(path) and path not in requested:
                continue
            if len(reports) >= MIN_FRAME_COUNT and time.perf_counter() > deadline:
                return {"frames": reports, "complete": False}
            # Report the key even if the rest fails, so that the frame is not retried.
            reports[path] = {"key": key, "stacks": []}
            reports[path]["stacks"] = group_stacks(islice(plans.iterate_nodes(frame), MAX_NODES))
            if names:
                reports[path]["columnLookup"] = plans.look_up_columns(frame, names)
    return {"frames": reports, "complete": True}


def get_classic_plans(gateway: Any) -> ClassicPlans:
    """Reuses the reader, because creating its JVM objects takes most of a probe's time."""
    global classic_plans
    if classic_plans.gateway is not gateway:
        classic_plans = ClassicPlans(gateway)
    return classic_plans


def count_created_frames() -> int | None:
    """Returns Spark's own count of the frames created so far, or None if it cannot be read."""
    plan_class = get_imported("pyspark.sql.connect.plan", "LogicalPlan")
    count = int(plan_class._nextPlanId) if plan_class else 0
    context_class = get_imported("pyspark", "SparkContext")
    if get_connect_session() or not context_class or context_class._gateway is None:
        return count
    context = context_class._active_spark_context
    if context is None or not has_jvm(context):
        return None
    major_version = int(get_imported("pyspark", "__version__").partition(".")[0])
    return count + get_classic_plans(context._gateway).count_created_frames(major_version)
