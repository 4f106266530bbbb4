"""A helper library for demo.ipynb, with a loop that no notebook cell shows."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def add_buckets(df: DataFrame, column: str, count: int) -> DataFrame:
    """Adds `count` indicator columns for the remainder of `column`."""
    for i in range(count):
        df = df.withColumn(f"bucket_{i}", (F.col(column) % count == i).cast("int"))
    return df
