"""Seeded inputs for the command line."""

import base64
import json
import random
from pathlib import Path
from textwrap import indent

WORDS = "amount balance city cost day margin price region score status tax units weight".split()

LOOPS = [
    'for name in ["{a}", "{b}", "{c}"]:\n    df = df.withColumn(name, F.col(name).cast("double"))',
    "for name in df.columns:\n    df = df.withColumn(name, F.trim(F.col(name)))",
    'for name in columns:\n    df = df.withColumn(f"{{name}}_{a}", F.col(name) / F.col("{b}"))',
    'window = Window.partitionBy("{a}").orderBy("{b}")\n'
    "for days in range(1, {n}):\n"
    '    df = df.withColumn(f"{c}_lag_{{days}}", F.lag("{c}", days).over(window))',
    "for name, kind in df.dtypes:\n"
    '    if kind == "string":\n'
    '        log.info("cleaning %s", name)\n'
    '        df = df.withColumn(name, F.when(F.col(name) != "", F.col(name)))',
    "for name in columns:\n"
    "    mean = df.agg(F.avg(name)).first()[0]\n"
    "    df = df.withColumn(name, F.coalesce(name, F.lit(mean)))",
]

OTHER_BODIES = [
    'lookup = spark.read.parquet("/data/{a}").select("{a}", "{b}")\n'
    'df = df.join(F.broadcast(lookup), on="{a}", how="left")',
    "df = (\n"
    '    df.where(F.col("{a}") > {n})\n'
    '    .groupBy("{b}")\n'
    '    .agg(F.sum("{c}").alias("total"), F.count("*").alias("rows"))\n'
    ")",
    "missing = [name for name in columns if name not in df.columns]\n"
    "if missing:\n"
    '    raise ValueError(f"{a} lacks {{missing}}")',
    '# Readers filter by {a}.\ndf.write.mode("overwrite").partitionBy("{a}").parquet("/out/{b}")',
]

MODULE_HEADER = '''"""A nightly job."""

import logging

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

log = logging.getLogger(__name__)
spark = SparkSession.builder.getOrCreate()
'''


def generate_job(seed: int) -> str:
    """A module of six functions, two of which hold a loop."""
    rng = random.Random(seed)
    bodies = rng.sample(LOOPS, 2) + rng.choices(OTHER_BODIES, k=4)
    rng.shuffle(bodies)
    text = MODULE_HEADER
    for number, body in enumerate(bodies):
        a, b, c = rng.sample(WORDS, 3)
        code = body.format(a=a, b=b, c=c, n=rng.randrange(5, 60))
        text += f"\n\ndef {a}_{number}(df: DataFrame, columns: list[str]) -> DataFrame:\n"
        text += indent(f'"""Prepares {b} for the report on {c}."""\n{code}\nreturn df\n', "    ")
    return text


def write_large_notebook(path: Path, megabytes: int) -> None:
    """One job, then cells whose outputs are half images and half HTML tables, by size."""
    rng = random.Random(0)
    cell = {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": []}
    # Written cell by cell, since a command's peak memory starts from that of this process.
    with path.open("w") as file:
        file.write('{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [\n')
        json.dump(cell | {"source": generate_job(0).splitlines(keepends=True)}, file, indent=1)
        while file.tell() < megabytes * 1e6:
            data = {
                "image/png": base64.b64encode(rng.randbytes(187_500)).decode(),
                "text/html": [f'<td class="n">{rng.random()}</td>\n' for _ in range(4800)],
            }
            output = {"output_type": "display_data", "metadata": {}, "data": data}
            output_cell = cell | {"source": ["show(df)"], "outputs": [output]}
            file.write(",\n" + json.dumps(output_cell, indent=1))
        file.write("]}\n")
