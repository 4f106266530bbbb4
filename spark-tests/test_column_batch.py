"""src/python/column_batch.py against the loop of single DataFrame calls that it replaces."""

import ast
import builtins
import contextlib
import functools
import json
import logging
import os
import random
from collections import Counter
from pathlib import Path

import pytest
from harness import arguments
from harness.arguments import MARKER
from harness.session import SPARK_VERSION, start_spark
from pyspark.sql import Window
from pyspark.sql import functions as F

ROOT = Path(__file__).parent.parent
SOURCE = (ROOT / "src/python/column_batch.py").read_text()
[SIGNATURE_FILE] = ROOT.glob("src/core/**/signatures.json")
SIGNATURES = json.loads(SIGNATURE_FILE.read_text())
SEED = int(os.environ.get("SEED", "1"))
SEQUENCE_COUNT = int(os.environ.get("SEQUENCES", "15"))
LOOP_METHODS = {"set": "withColumn", "rename": "withColumnRenamed", "drop": "drop"}
PROJECTIONS = [*LOOP_METHODS.values(), "withColumns", "withColumnsRenamed", "select"]

# The signature table includes deprecated functions.
pytestmark = pytest.mark.filterwarnings("ignore")

# Casting `code` of row 3 to an integer raises in ANSI mode. Both sort keys have ties.
TABLE = """values
    (1, 1, 4, 5, '10',  'xay', named_struct('f', 1), array(1, 2)),
    (2, 2, 4, 6, '20',  'xby', named_struct('f', 2), array(3)),
    (3, 1, 3, 6, 'n/a', 'z',   named_struct('f', 3), array(4, 5)),
    (4, 2, 3, 5, '40',  'xay', named_struct('f', 4), array(6))
    as t(id, a, b, c, code, text, s, items)"""


def load_class(namespace):
    exec(SOURCE, namespace)
    return namespace["ColumnBatch"]


ColumnBatch = load_class({})


# PySpark 3.5 does not include the Connect server.
@pytest.fixture(
    scope="module", params=["classic", "connect"] if SPARK_VERSION >= (4, 0) else ["classic"]
)
def spark(request):
    session = start_spark(connect=request.param == "connect")
    session.conf.set("spark.sql.ansi.enabled", "true")
    yield session
    session.stop()


@pytest.fixture(scope="module")
def df(spark):
    return spark.sql(f"select * from {TABLE}")


@pytest.fixture(scope="module")
def stored_df(spark, df, tmp_path_factory):
    """Two files. Unlike an inline table, they are read by a job, so filter pushdown applies."""
    directory = tmp_path_factory.mktemp("table")
    rows = [row[0] for row in df.select(F.to_json(F.struct("*"))).collect()]
    for index in range(2):
        (directory / f"{index}.json").write_text("\n".join(rows[2 * index : 2 * index + 2]))
    return spark.read.schema(df.schema).json(str(directory))


@contextlib.contextmanager
def set_case_sensitivity(spark, is_case_sensitive):
    spark.conf.set("spark.sql.caseSensitive", str(is_case_sensitive))
    try:
        yield
    finally:
        spark.conf.unset("spark.sql.caseSensitive")


@contextlib.contextmanager
def count_projections(df):
    """Counts the calls of `PROJECTIONS`, except those that PySpark nests in another."""
    counts, stack = Counter(), []

    def wrap_method(name, method):
        def call_method(*args, **kwargs):
            counts[name] += not stack
            stack.append(name)
            try:
                return method(*args, **kwargs)
            finally:
                stack.pop()

        return call_method

    with pytest.MonkeyPatch.context() as patch:
        for name in PROJECTIONS:
            if hasattr(type(df), name):
                patch.setattr(type(df), name, wrap_method(name, getattr(type(df), name)))
        yield counts


def run_loop(df, operations):
    for kind, *args in operations:
        df = getattr(df, LOOP_METHODS[kind])(*args)
    return df


def create_batch(df, operations, batch_class=ColumnBatch):
    batch = batch_class(df)
    for kind, *args in operations:
        assert getattr(batch, f"{kind}_column")(*args) is batch
    return batch


def get_result(df):
    return df.schema.json(), sorted(repr(tuple(row)) for row in df.collect())


def assert_equals_loop(df, operations, downstream=lambda df: df):
    """Returns the number of projections that the batch made."""
    expected = run_loop(df, operations)
    with count_projections(df) as counts:
        actual = create_batch(df, operations).apply()
    assert get_result(downstream(actual)) == get_result(downstream(expected))
    assert create_batch(df, operations).columns == expected.columns
    assert sum(counts.values()) <= len(operations)
    return sum(counts.values())


def quote_name(name):
    return "`" + name.replace("`", "``") + "`"


def create_strict_udf():
    return F.udf(lambda code: int(code), "int")


class TestSource:
    def test_starts_with_format_version(self):
        assert SOURCE.startswith("# ColumnBatch, format version 1. Written by withcolumns.\n")

    def test_parses_as_python_39(self):
        assert "__future__" not in ast.dump(ast.parse(SOURCE, feature_version=(3, 9)))

    def test_defines_no_other_public_name(self):
        load_class(namespace := {})
        public_names = {name for name in namespace if not name.startswith("_")}
        assert public_names == {"ColumnBatch"}

    def test_runs_with_shadowed_names(self, df):
        names = "re col F list str map set dict tuple type range property id".split()
        shadowed = dict.fromkeys([*names, *(vars(F).keys() & vars(builtins).keys())], 0)
        namespace = {name: 0 for name in shadowed if not name.startswith("_")}
        batch_class = load_class(namespace)
        assert [namespace[name] for name in names] == [0] * len(names)
        udf = F.udf(lambda value: value, "int")
        operations = [("set", "p", F.col("a")), ("set", "q", F.col("p")), ("set", "r", F.lit(1))]
        operations += [("set", "u", udf("a")), ("set", "v", udf("b"))]
        operations += [("rename", "c", "d"), ("drop", "code", "text")]
        with count_projections(df) as counts:
            actual = create_batch(df, operations, batch_class).apply()
        assert actual.schema == run_loop(df, operations).schema
        assert counts["withColumn"] == 0


class TestInterface:
    def test_apply_without_operations_returns_same_frame(self, df):
        assert ColumnBatch(df).apply() is df
        assert ColumnBatch(df).drop_column().apply() is df

    def test_batch_continues_after_apply(self, df):
        batch = ColumnBatch(df).set_column("p", F.col("a"))
        first = batch.apply()
        assert batch.apply() is first
        assert batch.rename_column("p", "q").columns == [*df.columns, "q"]
        assert batch.apply().columns == [*df.columns, "q"]

    def test_columns_is_fresh_list_without_projection(self, df):
        with count_projections(df) as counts:
            batch = ColumnBatch(df).set_column("p", F.col("a")).drop_column("id", "s")
            batch.columns.clear()
            assert batch.columns == ["a", "b", "c", "code", "text", "items", "p"]
        assert not counts

    def test_value_that_is_not_column_raises_at_once(self, df):
        with pytest.raises(Exception, match="Column"):
            ColumnBatch(df).set_column("p", "a")

    @pytest.mark.parametrize("text", ["Column<'opaque'>", "another format", None])
    def test_unsupported_column_text_applies_operations_alone(self, df, monkeypatch, text):
        operations = [("set", "a", F.lit(9)), ("set", "p", F.col("a")), ("set", "q", F.lit(1))]
        monkeypatch.setattr(type(F.lit(1)), "__repr__", lambda _: text)
        assert assert_equals_loop(df, operations) == 3


class TestColumnText:
    @pytest.fixture(scope="class")
    def calls(self, spark):
        """(name, signature, Column, whether it reads `MARKER`) for each parameter of the table."""
        installed = {
            "functions": {name: getattr(F, name, None) for name in SIGNATURES["functions"]},
            "columnMethods": arguments.get_column_methods(),
        }
        with pytest.MonkeyPatch.context() as patch:
            # Each sample Column costs several JVM calls.
            create_argument = functools.cache(arguments.create_sample_argument)
            patch.setattr(arguments, "create_sample_argument", create_argument)
            calls = [
                (name, signature, *sample)
                for section, functions in installed.items()
                for name, signature in SIGNATURES[section].items()
                if functions.get(name)
                for sample in generate_samples(functions[name], signature)
            ]
        assert len({call[0] for call in calls}) > (400 if SPARK_VERSION >= (3, 5) else 200)
        return calls

    def test_finds_read_in_every_argument(self, df, calls):
        batch = ColumnBatch(df)
        texts = [(name, batch._get_text(column)) for name, _, column, reads in calls if reads]
        assert len(texts) > 250
        missed = [
            (name, text)
            for name, text in texts
            if MARKER not in batch._tokenize(text) and not batch._BARRIER.search(text)
        ]
        assert missed == []

    def test_generators_and_nondeterministic_functions_are_barriers(self, df, calls):
        batch = ColumnBatch(df)
        texts = {batch._get_text(column) for _, signature, column, _ in calls if "!" in signature}
        assert len(texts) > 15
        assert [text for text in texts if not batch._BARRIER.search(text)] == []

    def test_other_functions_are_mostly_batched(self, df, calls):
        batch = ColumnBatch(df)
        texts = [(c[0], batch._get_text(c[2])) for c in calls if "!" not in c[1]]
        unbatched = {n for n, t in texts if batch._BARRIER.search(t) or batch._find_udfs(t)}
        assert len(unbatched) < len(dict(texts)) / 10, sorted(unbatched)

    @pytest.mark.parametrize(
        "create_column",
        [
            lambda df: F.hash("*"),
            lambda df: F.hash(df["*"]),
            lambda df: F.struct("s.*"),
            lambda df: F.expr("hash(1, /* all */ *)"),
            lambda df: F.expr("struct(s . *)"),
            lambda df: F.hash(df.colRegex("`a.?`")),
            lambda df: F.expr("(select 1)"),
            lambda df: F.expr("EXPLODE (items)"),
            lambda df: F.udf(lambda value: value)(F.struct("*")),
            lambda df: F.udf(lambda value: value)(F.explode("items")),
            lambda df: F.udf(lambda value: value)(F.rand(1)),
            lambda df: F.expr("identifier('a' || 'b')"),
            lambda df: F.call_function("explode", "items") if SPARK_VERSION >= (3, 5) else None,
            lambda df: df.select("a").scalar() if SPARK_VERSION >= (4, 0) else None,
            lambda df: df.exists() if SPARK_VERSION >= (4, 0) else None,
        ],
    )
    def test_hidden_read_is_barrier(self, df, create_column):
        batch = ColumnBatch(df)
        assert batch._BARRIER.search(batch._get_text(create_column(df)))

    @pytest.mark.parametrize(
        "create_column",
        [
            lambda: F.expr("1 + A"),
            lambda: F.count("id").over(Window.partitionBy("a")),
            lambda: F.when(F.col("id") > 1, F.col("a")),
            lambda: F.lit(F.col("a")),
            lambda: F.col("s").withField("g", F.col("a")),
            lambda: F.transform("items", lambda item: item + F.col("a")),
            lambda: F.array(*["b"] * 200, "a"),
            lambda: F.udf(lambda *values: values[-1], "int")(*["b"] * 40, F.col("a") * 2),
        ],
    )
    def test_read_of_replaced_column_sees_new_value(self, df, create_column):
        operations = [("set", "a", F.lit(7)), ("set", "p", create_column())]
        assert assert_equals_loop(df, operations) == 2


def generate_samples(function, signature):
    """Yields (Column, whether it reads `MARKER`): one for each parameter that takes a Column."""
    parameters = arguments.get_parameters(function)
    if all(parameter.default is not parameter.empty for parameter in parameters):
        with contextlib.suppress(Exception):  # `make_timestamp` needs some of its arguments.
            yield function(), False
    roles = [word.partition(":")[2] for word in signature.split() if not word.startswith("!")]
    for index, parameter in enumerate(parameters[: len(roles)]):
        role = roles[index]
        if role == "lambda":
            arity = str(parameter.annotation).split("Callable[[")[1].split("]")[0].count("Column")
            candidates = [create_lambda(arity, F.col(MARKER))]
        elif role == "plain":
            candidates = [arguments.create_sample_argument(parameter, "int", True)]
        else:
            is_window = "WindowSpec" in str(parameter.annotation)
            candidates = [Window.partitionBy(MARKER)] if is_window else [F.col(MARKER), MARKER]
        for argument in candidates:
            column = next(arguments.generate_valid_calls(function, index, argument), None)
            if column is not None:
                yield column, role != "plain"
                break


def create_lambda(arity, result):
    return (lambda a: result, lambda a, b: result, lambda a, b, c: result)[arity - 1]


class TestNames:
    def test_read_of_added_column_starts_new_call(self, df):
        assert assert_equals_loop(df, [("set", "p", F.lit(1)), ("set", "q", F.col("p"))]) == 2

    def test_read_of_column_added_later_raises(self, df):
        batch = create_batch(df, [("set", "q", F.col("p")), ("set", "p", F.lit(1))])
        with pytest.raises(Exception, match="UNRESOLVED_COLUMN|does not exist"):
            batch.apply().collect()

    def test_replaced_column_keeps_position_and_takes_spelling(self, df):
        operations = [("set", "p", F.lit(1)), ("set", "A", F.col("b")), ("set", "Q", F.lit(2))]
        assert assert_equals_loop(df, operations) == 1

    @pytest.mark.parametrize("is_case_sensitive", [False, True])
    def test_names_that_differ_in_case(self, spark, df, is_case_sensitive):
        names = ["p", "P", "A", "é", "É", "ß", "ss", "σ", "ς", "i", "İ"]
        operations = [("set", name, F.lit(index)) for index, name in enumerate(names)]
        with set_case_sensitivity(spark, is_case_sensitive):
            assert_equals_loop(df, [*operations, ("rename", "B", "x"), ("drop", "C")])

    def test_repeated_write_is_applied_twice(self, df):
        assert_equals_loop(df, [("set", "a", F.col("a") + 1)] * 2)

    def test_key_is_name_and_read_is_path(self, df):
        operations = [("set", "s.f", F.lit(9)), ("set", "p", F.col("s.f"))]
        operations += [("set", "q", F.col("`s.f`")), ("set", "s", F.struct(F.lit(8).alias("f")))]
        assert_equals_loop(df, [*operations, ("set", "r", F.col("s.f"))])

    def test_names_are_compared_whole(self, df):
        operations = [("set", "cod", F.lit(1)), ("set", "p", F.col("code"))]
        assert assert_equals_loop(df, [*operations, ("set", "code1", F.lit(2))]) == 1

    @pytest.mark.parametrize("name", ["end", "größe €", "名前", "मूल्य", "a.b", "x`y", "%", "n (kg)"])
    def test_special_name_is_read_and_reordered(self, df, name):
        operations = [("set", name, F.col("c")), ("set", "p", F.col(quote_name(name)))]
        operations += [("set", "q", F.expr(quote_name(name) + " + 1")), ("set", "r", F.lit(1))]
        assert_equals_loop(df.withColumn(name, F.lit(0)), [*operations, ("set", "t", F.lit(2))])

    def test_read_in_lambda_conflicts_with_later_write(self, df):
        column = F.transform("items", lambda item: item + F.col("a"))
        assert assert_equals_loop(df, [("set", "p", column), ("set", "a", F.lit(100))]) == 2

    def test_nested_field_updates_are_not_folded(self, df):
        operations = [("set", "s", F.col("s").withField(name, F.col("a"))) for name in "ghi"]
        assert assert_equals_loop(df, operations) == 3

    def test_reordering_keeps_identities_aliases_and_metadata(self, df):
        older = df.withColumn("m", F.col("a").alias("m", metadata={"unit": "kg"})).alias("t")
        operations = [("set", "p", F.col("m")), ("set", "q", F.col("p"))]
        operations += [("set", "r", F.col("b").alias("r", metadata={"unit": "m"}))]
        operations += [("rename", "c", "d"), ("rename", "code", "e")]
        assert_equals_loop(older, operations, lambda df: df.select("*", older.a, "t.b"))

    def test_column_bound_to_older_frame(self, df):
        operations = [("set", "p", df["a"] + 1), ("set", "a", df["b"]), ("set", "q", df["c"])]
        assert_equals_loop(df, [*operations, ("rename", "b", "x"), ("drop", "c")])

    def test_column_bound_to_replaced_column_raises(self, df):
        operations = [("set", "a", F.lit(1)), ("set", "p", df["a"]), ("set", "q", F.lit(2))]
        for run in (run_loop, lambda *args: create_batch(*args).apply()):
            with pytest.raises(Exception, match="(?i)missing|resolve"):
                run(df, operations).collect()


class TestRenamesAndDrops:
    def test_renames_that_touch_each_other(self, df):
        pairs = [("a", "t"), ("b", "a"), ("t", "b"), ("c", "x"), ("x", "y")]
        assert_equals_loop(df, [("rename", *pair) for pair in pairs])

    def test_renames_beside_duplicate_names(self, df):
        operations = [("rename", "b", "x"), ("rename", "c", "y"), ("set", "a", F.lit(1))]
        assert assert_equals_loop(df.select("a", "b", "c", "a"), operations) == 3

    def test_rename_that_creates_duplicate(self, df):
        operations = [("rename", "a", "b"), ("rename", "c", "x"), ("drop", "b")]
        assert_equals_loop(df, operations)

    def test_unknown_names_are_ignored(self, df):
        assert_equals_loop(df, [("rename", "x", "y"), ("drop", "z"), ("rename", "w", "a")])

    def test_dropped_name_is_added_at_end(self, df):
        assert_equals_loop(df, [("drop", "a"), ("set", "a", F.lit(1)), ("set", "p", F.lit(2))])

    def test_drop_of_column_resolves_by_identity(self, spark, df):
        other = spark.range(5)
        joined = df.join(other, df.id == other.id)
        operations = [("set", "p", other.id), ("drop", other.id), ("set", "q", F.col("id"))]
        assert_equals_loop(joined, [*operations, ("drop", F.col("a")), ("drop", "b", "c")])


class TestEvaluationOrder:
    def test_generator_is_barrier(self, stored_df):
        identifier, item = F.monotonically_increasing_id(), F.explode("items")
        operations = [("set", "p", identifier), ("set", "q", item), ("set", "r", item)]
        assert assert_equals_loop(stored_df, operations) == 3

    def test_nondeterministic_step_shares_no_call_with_window(self, stored_df):
        rank = F.row_number().over(Window.orderBy(F.desc("id")))
        operations = [("set", "p", rank), ("set", "q", F.monotonically_increasing_id())]
        assert assert_equals_loop(stored_df, [*operations, ("set", "r", F.rand(1))]) == 3

    def test_windows_keep_their_order(self, stored_df):
        windows = [Window.orderBy("a"), Window.orderBy(F.desc("c")), Window.orderBy("a")]
        operations = [("set", f"p{i}", F.row_number().over(w)) for i, w in enumerate(windows)]
        assert assert_equals_loop(stored_df, operations) == 3

    @pytest.mark.parametrize("second", ["cast", "udf"])
    @pytest.mark.parametrize("first", ["window", "rand", "like", "rlike", "array_join", "udf"])
    def test_step_after_filter_blocker_skips_discarded_rows(self, stored_df, first, second):
        is_valid = {
            "window": F.row_number().over(Window.orderBy("b", "a")) > 1,
            "rand": F.rand(1) + F.col("b") > 4,
            "like": F.col("text").like("%x%y%"),
            "rlike": F.col("text").rlike("x.*y"),
            "array_join": F.array_join(F.array("text"), "") != "z",
            "udf": F.udf(lambda text: text != "z", "boolean").asNondeterministic()("text"),
        }[first]
        number = F.col("code").cast("int") if second == "cast" else create_strict_udf()("code")
        operations = [("set", "is_valid", is_valid), ("set", "number", number)]
        assert assert_equals_loop(stored_df, operations, lambda df: df.filter("is_valid")) == 2

    def test_cast_beside_shared_window_skips_discarded_rows(self, stored_df):
        rank = F.row_number().over(Window.orderBy("b", "a"))
        operations = [("set", "p", rank), ("set", "q", rank + F.col("code").cast("int"))]
        assert assert_equals_loop(stored_df, operations, lambda df: df.filter("p > 1")) == 1

    def test_nondeterministic_udf_is_detected_without_logging(self, df, caplog):
        column = F.udf(lambda value: value, "int").asNondeterministic()(F.col("a") + 1)
        logging.disable(logging.NOTSET)
        logger = logging.getLogger("DataFrameQueryContextLogger")
        logger.addHandler(caplog.handler)
        try:
            assert assert_equals_loop(df, [("set", "p", column), ("set", "q", column)]) == 2
        finally:
            logger.removeHandler(caplog.handler)
            logging.disable()
        assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []

    @pytest.mark.skipif(SPARK_VERSION < (4, 0), reason="Filters pass through Scala UDFs")
    def test_registered_udf_may_be_scala_udf(self, spark, df):
        spark.udf.register("copy_value", lambda value: value, "int")
        operations = [("set", name, F.expr(f"copy_value({name})")) for name in "ab"]
        assert assert_equals_loop(df, operations) == 2

    def test_input_file_name_shares_no_call_with_udf(self, stored_df):
        operations = [("set", "p", F.input_file_name()), ("set", "q", F.udf(str)("a"))]
        assert assert_equals_loop(stored_df, operations) == 2


def create_loop_body(shape, name, udf):
    column, window = F.col(quote_name(name)), Window.partitionBy("a").orderBy("id")
    return {
        "cast": lambda: [("set", name, column.cast("string"))],
        "udf": lambda: [("set", name, udf(column))],
        "lag": lambda: [("set", f"{name}_lag", F.lag(column).over(window))],
        "rolling sums": lambda: [
            ("set", f"{name}_{size}", F.sum(column).over(window.rowsBetween(-size, 0)))
            for size in (1, 2)
        ],
        "lag and difference": lambda: [
            ("set", f"{name}_lag", F.lag(column).over(window)),
            ("set", f"{name}_change", column - F.col(quote_name(f"{name}_lag"))),
        ],
        "add then drop": lambda: [("set", f"{name}_twice", column * 2), ("drop", name)],
        "rename then cast": lambda: [
            ("rename", name, f"{name}_new"),
            ("set", f"{name}_new", F.col(quote_name(f"{name}_new")).cast("string")),
        ],
    }[shape]()


@pytest.mark.parametrize(
    ("shape", "prefix", "expected_count"),
    [
        ("cast", "col", 1),
        ("cast", "größe (kg) ", 1),
        ("udf", "col", 1),
        ("lag", "col", 1),
        ("rolling sums", "col", 1),
        ("lag and difference", "col", 3),
        ("add then drop", "col", 2),
        ("rename then cast", "col", 2 if SPARK_VERSION >= (3, 4) else 101),
    ],
)
def test_loop_over_100_columns_is_batched(df, shape, prefix, expected_count):
    names, udf = [f"{prefix}{index}" for index in range(100)], F.udf(lambda value: value)
    wide_df = df.selectExpr("id", "a", *(f"b as {quote_name(name)}" for name in names))
    operations = [operation for name in names for operation in create_loop_body(shape, name, udf)]
    with count_projections(df) as counts:
        batch = create_batch(wide_df, operations)
        expected_columns = batch.columns
        assert batch.apply().columns == expected_columns
    assert sum(counts.values()) == expected_count


def generate_operations(generator, is_case_sensitive):
    """Operations on integer columns that read only names which resolve to one column."""
    pool = ["a", "A", "b", "c", "col1", "col10", "x y", "x.y", "x", "é", "É", "q`r"]
    fold_name = str if is_case_sensitive else str.lower
    names, operations = ["a", "b", "c"], []
    windows = [Window.orderBy("id"), Window.partitionBy("s").orderBy("id"), Window.orderBy("text")]
    udf, random_udf = (F.udf(lambda value: (value or 0) + 1, "int") for _ in range(2))
    expressions = [
        lambda x, y: F.col(x) + F.col(y),
        lambda x, y: F.expr(f"{x} - {y}"),
        lambda x, y: F.coalesce(x, y, F.lit(0)),
        lambda x, y: F.lit(generator.randrange(9)),
        lambda x, y: F.col(x).alias("m", metadata={"source": y}),
        lambda x, y: F.transform("items", lambda item: item + F.col(x))[0],
        lambda x, y: F.lag(x).over(generator.choice(windows)),
        lambda x, y: F.row_number().over(generator.choice(windows)) + F.col(y),
        lambda x, y: generator.choice([udf, udf, random_udf.asNondeterministic()])(x),
        lambda x, y: generator.choice([F.hash("*") % 9, (F.rand(1) * 9).cast("int")]),
    ]
    for _ in range(generator.randint(4, 12)):
        counts = Counter(map(fold_name, names))
        readable = [quote_name(name) for name in names if counts[fold_name(name)] == 1] or ["id"]
        old, new = generator.choice(names + pool[:4]), generator.choice(pool)
        kind = generator.choice(["set"] * 4 + ["rename", "drop"])
        if kind == "set":
            create_column = generator.choices(expressions, [3, 3, 2, 3, 1, 1, 2, 1, 1, 0.5])[0]
            operations.append((kind, new, create_column(*generator.choices(readable, k=2))))
            names += [] if counts[fold_name(new)] else [new]
        elif kind == "rename":
            operations.append((kind, old, new))
            names = [new if fold_name(name) == fold_name(old) else name for name in names]
        else:
            operations.append((kind, old))
            names = [name for name in names if fold_name(name) != fold_name(old)]
    return operations


@pytest.mark.parametrize("seed", range(SEED, SEED + SEQUENCE_COUNT))
def test_random_sequence_equals_loop(spark, stored_df, seed):
    generator = random.Random(seed)
    is_case_sensitive, condition = seed % 3 == 0, generator.choice(["true", "id != 3", "s.f > 1"])
    with set_case_sensitivity(spark, is_case_sensitive):
        operations = generate_operations(generator, is_case_sensitive)
        assert_equals_loop(stored_df, operations, lambda df: df.filter(condition))
