"""src/lab/kernel/probe on real frames, loaded as the frontend loads it."""

import json
import logging
import subprocess
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import Mock

import pytest
from harness.session import SPARK_VERSION, start_spark
from pyspark import SparkContext
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

SOURCES = {
    path.stem: path.read_text()
    for path in (Path(__file__).parent.parent / "src/lab/kernel/probe").glob("*.py")
}
REQUEST = {
    "variables": [],
    "containers": [],
    "calledNames": [],
    "hasLastCellFailed": False,
    "includeAll": True,
    "knownKeys": {},
    "columnLookup": {},
}


def run_probe(namespace, **request):
    scope = {}
    exec(SOURCES["bootstrap"], scope)
    return json.loads(
        repr(scope["run_probe"](namespace, dict(SOURCES), json.dumps(REQUEST | request)))
    )


def run_probe_in_subprocess(setup, directory):
    """Returns the report, and whether PySpark is imported afterwards."""
    program = f"""{SOURCES["bootstrap"]}
{setup}
print(run_probe({{}}, {SOURCES!r}, {json.dumps(REQUEST)!r}))
print(json.dumps("pyspark" in sys.modules))"""
    output = subprocess.check_output([sys.executable, "-"], input=program.encode(), cwd=directory)
    return [json.loads(line) for line in output.splitlines()]


def get_stacks(frame):
    return [stack.split() for stack in run_probe({"df": frame})["frames"]["df"]["stacks"]]


def look_up_columns(frame, *names, **variables):
    report = run_probe({"df": frame} | variables, variables=["df"], columnLookup={"df": names})
    return report["frames"]["df"]["columnLookup"]


def add_projections(frame, count):
    for i in range(count):
        frame = frame.withColumn("id", F.col("id") + i)
    return frame


# PySpark 3.5 does not include the Connect server.
@pytest.fixture(
    scope="module", params=["classic", "connect"] if SPARK_VERSION >= (4, 0) else ["classic"]
)
def flavor(request):
    return request.param


@pytest.fixture(scope="module")
def spark(flavor):
    session = start_spark(connect=flavor == "connect")
    yield session
    session.stop()


@pytest.fixture(scope="module")
def staff(spark):
    return spark.createDataFrame([("Asha", 1)], ["name", "Salary"])


def test_reports_flavor_and_version(spark, flavor):
    version = spark.version
    expected = {"flavor": flavor, "version": version if flavor == "classic" else "4.0"}
    assert run_probe({})["spark"] == expected


def test_counts_stacked_projections(spark):
    assert [len(stack) for stack in get_stacks(add_projections(spark.range(1), 90))] == [90]


def test_counts_renames_and_drops_through_filters(spark):
    frame = spark.range(1).withColumn("a", F.lit(1)).filter("a > 0").withColumnRenamed("a", "b")
    assert [len(stack) for stack in get_stacks(frame.drop("b").limit(1))] == [3]


def test_a_batch_is_one_projection(spark):
    frame = spark.range(1).withColumns({f"c{i}": F.lit(i) for i in range(60)})
    assert [len(stack) for stack in get_stacks(frame)] == [1]


def test_each_side_of_a_join_is_a_stack_of_its_own(spark):
    frame = add_projections(spark.range(1), 2).crossJoin(add_projections(spark.range(2), 5))
    assert [len(stack) for stack in get_stacks(frame)] == [2, 5]


def test_a_projection_keeps_its_id_in_later_frames(spark):
    before = add_projections(spark.range(1), 5)
    after = add_projections(before.filter("id > 0"), 2)
    after.collect()
    assert get_stacks(after)[0][2:] == get_stacks(before)[0]


def test_describes_a_known_frame_only_if_requested_or_changed(spark):
    namespace = {name: spark.range(1) for name in ("same", "requested", "changed")}
    known = {name: frame["key"] for name, frame in run_probe(namespace)["frames"].items()}
    namespace["changed"] = spark.range(1)
    report = run_probe(namespace, knownKeys=known, variables=["requested"])
    assert list(report["frames"]) == ["requested", "changed"]
    assert report["variables"] == ["same", "requested", "changed"]


def test_defers_remaining_frames_after_the_time_budget(spark, monkeypatch):
    namespace = {f"df{i}": spark.range(i) for i in range(8)}
    monkeypatch.setitem(SOURCES, "report", SOURCES["report"] + "\nBUDGET_SECONDS = -1")
    first = run_probe(namespace, variables=["df7"])
    known = {name: frame["key"] for name, frame in first["frames"].items()}
    second = run_probe(namespace, knownKeys=known)
    assert (list(known), first["complete"]) == (["df7", "df0", "df1", "df2", "df3"], False)
    assert (list(second["frames"]), second["complete"]) == (["df4", "df5", "df6"], True)


def test_distinguishes_a_removed_column_from_an_unknown_one(staff):
    frame = staff.withColumnRenamed("salary", "pay").drop("name", "nme")
    assert look_up_columns(frame, "SALARY", "name", "nme") == {
        "columns": ["pay"],
        "existed": {"SALARY": True, "name": True, "nme": False},
        "removed": ["Salary", "name"],
    }


def test_finds_a_column_removed_deep_in_the_plan(spark):
    frame = add_projections(spark.range(1).withColumn("a", F.lit(1)).drop("a"), 20)
    assert look_up_columns(frame, "a", "b")["existed"] == {"a": True, "b": False}


def test_follows_selects_and_aliases(spark):
    frame = spark.createDataFrame([(1, 2)], "a int, b int").select("*", F.col("a").alias("größe"))
    assert look_up_columns(frame.select("größe", F.col("b")), "a", "c") == {
        "columns": ["größe", "b"],
        "existed": {"a": True, "c": False},
        "removed": ["a"],
    }


def test_names_are_data(spark):
    name = "\"'); raise SystemExit #\\ 列 😀"
    frame = spark.range(1).withColumn(name, F.lit(1))
    assert look_up_columns(frame, name) == {"columns": ["id", name], "existed": {name: True}}


def test_on_connect_only_a_cached_schema_is_known(spark, flavor):
    source = spark.sql("SELECT 1 AS a")
    known = {"columns": ["a"], "existed": {"b": False}, "removed": []}
    assert look_up_columns(source.drop("b"), "b", source=source) == (
        known if flavor == "classic" else None
    )
    assert source.columns == ["a"]
    assert look_up_columns(source.drop("b"), "b", source=source) == known


def test_starts_no_job_and_changes_no_frame_or_module(spark, staff, flavor, monkeypatch):
    frame = staff.withColumnRenamed("name", "who")
    tracker = SparkContext._active_spark_context.statusTracker()
    if flavor == "connect":
        monkeypatch.setattr(spark._client, "_stub", Untouchable())

    def state():
        handlers = list(logging.root.handlers)
        return sorted(tracker.getJobIdsForGroup()), list(vars(frame)), set(sys.modules), handlers

    before = state()
    assert look_up_columns(frame, "x")["existed"] == {"x": False}
    assert state() == before
    assert Untouchable.touched == []


class Untouchable:
    touched = []

    def __getattribute__(self, name):
        Untouchable.touched.append(name)
        return object.__getattribute__(self, name)


class UntouchableDict(Untouchable, dict):
    pass


def test_finds_frames_in_containers_and_attributes(spark):
    @dataclass(slots=True)
    class Job:
        result: object
        unset: object = field(init=False)

    frames = [spark.range(i) for i in range(4)]
    namespace = {
        "frames": {"größe": frames[0], 2: [(None, frames[1])]},
        "job": Job(SimpleNamespace(df=frames[2])),
        "unrequested": [frames[3]],
    }
    namespace["frames"]["cycle"] = namespace["frames"]
    report = run_probe(namespace, containers=["frames", "job"], includeAll=False)
    assert list(report["frames"]) == ['frames["größe"]', "frames[2][0][1]", "job.result.df"]


def test_counts_the_frames_that_no_variable_holds(spark):
    base = spark.range(1)
    before = run_probe({})["createdCount"]
    add_projections(base, 20)
    assert run_probe({"base": base})["createdCount"] - before == 20


def test_a_repeated_probe_reuses_its_jvm_objects(spark, flavor, monkeypatch):
    if flavor == "connect":
        pytest.skip("A Connect client has no JVM.")
    namespace = {"df": add_projections(spark.range(1), 2)}
    run_probe(namespace)
    client = SparkContext._gateway._gateway_client
    send_command = Mock(wraps=client.send_command)
    monkeypatch.setattr(client, "send_command", send_command)
    run_probe(namespace)
    # Commands that start with "m" release objects, and may run at any time.
    assert sum(not call.args[0].startswith("m") for call in send_command.call_args_list) == 7


FLAGS_MODULE = """from functools import reduce, wraps
def log_call(function):
    return wraps(function)(lambda *arguments: function(*arguments))
def add_flags(df):
    for i in range(9):
        df = df.withColumn(str(i), one)
    return df
@log_call
def prepare(df):
    return add_flags(df)
def add_flag(df):
    return df.withColumn("a", one)
def repeat(df):
    while more():
        df = df.transform(add_flag)
def fold(df):
    return reduce(
        lambda frame, name: frame.drop(name), names, df
    )
def restart(base):
    for name in names:
        df = base.limit(1)
        df = df.withColumn(name, one)
class Pipeline:
    def run(self):
        self._rename()
    def _rename(self):
        for name in names:
            self.df = self.df.withColumnRenamed(name, "x")
    def unused(self):
        add_flags(self.df)
"""


def find_loops(namespace, *names):
    scope = {}
    exec(SOURCES["bootstrap"], scope)
    return scope["load_module"]("loops", dict(SOURCES)).find_loops(namespace, list(names))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["add_flags"], [(6, "withColumn")]),
        (["flags", "prepare"], [(6, "withColumn")]),
        (["steps"], [(6, "withColumn")]),
        (["repeat"], [(15, "add_flag")]),
        (["fold"], [(18, "drop")]),
        (["pipeline", "run"], [(29, "withColumnRenamed")]),
        (["Pipeline", "run"], [(29, "withColumnRenamed")]),
        (["restart", "add_flag", "flags", "missing"], []),
    ],
)
def test_locates_the_loops_that_a_cell_can_reach(names, expected, tmp_path):
    path = tmp_path / "etl/flags.py"
    path.parent.mkdir()
    path.write_text(FLAGS_MODULE)
    flags = ModuleType("flags")
    exec(compile(FLAGS_MODULE, path, "exec"), vars(flags))
    namespace = vars(flags) | {"flags": flags, "pipeline": flags.Pipeline(), "_dh": [tmp_path]}
    namespace["steps"] = [partial(flags.add_flags)]
    del namespace["prepare"]
    loops = find_loops(namespace, *names)
    assert [(loop["line"], loop["callee"]) for loop in loops] == expected
    assert all(loop["path"] == "etl/flags.py" and loop["entry"] == names[0] for loop in loops)


def test_calls_no_user_code(spark):
    class Subclass(Untouchable, type(spark.range(1))):
        pass

    namespace = {"other": Untouchable(), "subclass": object.__new__(Subclass), "_": spark.range(1)}
    namespace["mapping"] = UntouchableDict({Untouchable(): Untouchable()})
    report = run_probe(namespace, containers=["other", "subclass", "mapping"])
    assert report["variables"] == []
    assert find_loops(namespace, "other", "subclass", "mapping") == []
    assert Untouchable.touched == []


def test_one_unreadable_frame_does_not_hide_the_others(spark):
    broken = object.__new__(type(spark.range(1)))
    assert list(run_probe({"broken": broken, "df": spark.range(1)})["frames"]) == ["df"]


def test_a_bad_request_gives_null_and_no_error(spark):
    assert run_probe({}, variables=None) is None


def test_a_stopped_session_is_not_reported(spark):
    """It ends the session, so it comes last of those that use one."""
    frame = spark.range(1)
    spark.stop()
    # On Connect this is the server, which runs in the same process.
    if server := SparkSession._instantiatedSession:
        server.stop()
    assert run_probe({"df": frame})["spark"] is None


@pytest.mark.parametrize(
    ("imported", "expected"), [("json", None), ("snowflake.snowpark", {"flavor": "snowpark"})]
)
def test_imports_no_pyspark(imported, expected, tmp_path):
    (tmp_path / "snowflake").mkdir()
    (tmp_path / "snowflake/snowpark.py").write_text("class Session: ...")
    report, imports_pyspark = run_probe_in_subprocess(f"import {imported}", tmp_path)
    assert (report["spark"], report["canImportSpark"], imports_pyspark) == (expected, True, False)


def test_reports_the_session_of_databricks_connect_13(tmp_path):
    """Its session class has no `_default_session`, and its version is the runtime's."""
    (tmp_path / "pyspark/sql/connect").mkdir(parents=True)
    (tmp_path / "pyspark/__init__.py").write_text("__version__ = '13.3.14'")
    (tmp_path / "pyspark/sql/connect/session.py").write_text(
        "class SparkSession: ...\n_active_spark_session = SparkSession()"
    )
    report, _ = run_probe_in_subprocess("import pyspark.sql.connect.session", tmp_path)
    assert report["spark"] == {"flavor": "connect", "version": "3.4"}
