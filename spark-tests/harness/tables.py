"""The temporary views that cases and generated programs read."""

import hashlib
import os
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

# Inline tables. Spark evaluates their projections in the optimizer, without starting a job.
ORDERS = """values
    (1, 5,    2, 9.5d,  ' Tea ', 'north', '0150', date'2024-01-31', array('a', 'b'), (3, 4)),
    (2, -3,   7, 0.25d, 'rice',  'south', '4006', date'2024-02-29', array('c'),      (1, 8)),
    (3, null, 1, 4.0d,  null,    'north', '7010', date'2023-12-01', array('d', 'a'), (6, 2)),
    (4, 5,    7, 12.0d, 'OATS ', 'north', null,   null,             array('e'),      (5, 5))
    as t(id, units, stock, cost, item, region, zip, day, tags, box)"""
NUMBERS = """values
    (1, 2L,  3L,   5L,  7L,  11L, (13L, 17L), array(1L, 2L)),
    (2, -4L, null, 5L,  0L,  6L,  (1L, -8L),  array(9L)),
    (3, 2L,  19L,  -1L, 23L, 6L,  (4L, 4L),   array(3L))
    as t(id, a, b, c, a_2, B_2, s, list)"""
# Keep in sync with generator/schema.ts. Every sort key but `id` has ties. Row 4 is invalid: it is
# the oldest version of its shop, and casting `code`, dividing by `packs` or indexing `note` raises.
SALES_COLUMNS = """id, shop, version, code, packs, note, qty, stock, qty_total, year, Total,
    name, city, name_clean, `end`, price, day, created, active, sizes, tags, limits, box"""
SALES_SCALARS = (
    "1, 1, 2, '10',  2, 'ok',   2, 3,    5, 7, 11, ' Ann ', 'Oslo',  'ann', 'x y', 9.5d",
    "2, 2, 1, '7',   4, 'late', 4, null, 5, 1, 6,  'bob',   'Lima ', 'Bo',  'z',   0.25d",
    "3, 1, 3, '25',  1, 'ok',   2, 9,    1, 3, 6,  'CY d',  'Oslo',  'cy',  'z',   4.0d",
    "4, 1, 1, 'n/a', 0, null,   1, 3,    8, 3, 2,  'Di',    'oslo',  'di',  'w',   4.0d",
    "5, 2, 2, '3',   3, 'new',  4, 1,    2, 1, 9,  'bob',   'Pune',  'eve', 'x y', 12.0d",
)


def create_inline_views(spark: SparkSession) -> None:
    sales_rows = ", ".join(
        f"""({scalars}, date'2024-0{n}-28', timestamp'2024-03-0{n} 1{n}:30:00', {n % 2 == 1},
        array({n}, 2), array('a', 't{n}'), map('k', {n}),
        named_struct('width', {n}, 'height', 4))"""
        for n, scalars in enumerate(SALES_SCALARS, start=1)
    )
    sales = f"values {sales_rows} as t({SALES_COLUMNS})"
    for name, values in {"orders": ORDERS, "numbers": NUMBERS, "sales": sales}.items():
        spark.sql(f"select * from {values}").createOrReplaceTempView(name)


def create_stored_views(spark: SparkSession) -> None:
    """Creates copies of `sales` that are read by jobs, so that filter pushdown applies to them."""
    sales = spark.table("sales")
    rows = [row[0] for row in sales.select(F.to_json(F.struct("*"))).collect()]
    # `input_file_name` exposes the path, so it must be equal in all sessions that share a cache.
    digest = hashlib.sha256("".join(rows).encode()).hexdigest()[:8]
    directory = Path(tempfile.gettempdir(), f"withcolumns-sales-{digest}")
    directory.mkdir(exist_ok=True)
    for index, batch in enumerate((rows[:3], rows[3:])):
        # Spark ignores files with a leading dot. The rename is atomic for concurrent sessions.
        staged = directory / f".{os.getpid()}"
        staged.write_text("\n".join(batch))
        staged.replace(directory / f"part{index}.json")
    files = spark.read.schema(sales.schema).json(str(directory))
    files.createOrReplaceTempView("sales_files")
    files.localCheckpoint().createOrReplaceTempView("sales_stored")
