"""One formatted, typed function for each rewrite form. typed-output.spec.ts rewrites them."""

from functools import reduce
from typing import Literal

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def comprehension(df: DataFrame) -> DataFrame:
    for column_name in ["first_name", "last_name", "street_address", "postal_code"]:
        df = df.withColumn(column_name, F.upper(F.trim(F.col(column_name))))
    return df


def comprehension_with_pragma(df: DataFrame) -> DataFrame:
    for c in ["price", "quantity"]:
        df = df.withColumn(c, F.round(c, 1.0))  # type: ignore[arg-type]
    return df


def comprehension_with_narrow_keys(df: DataFrame, names: list[Literal["a", "b"]]) -> DataFrame:
    for name in names:
        if name != "a":
            df = df.withColumn(name, F.lit(None).cast("string"))
    return df


def consecutive_guards(df: DataFrame, names: list[str]) -> DataFrame:
    for name in names:
        df = df.withColumn(name, F.col(name) / F.col("quantity"))
    df = df.distinct()
    for name in names:
        df = df.withColumn(
            name + "_share_of_total",
            F.when(F.col("total") > 0, F.col(name) / F.col("total")).otherwise(F.lit(None)),
        )
    return df


def batch_loop(df: DataFrame) -> DataFrame:
    for name in ["width", "height"]:
        print(name)
        df = df.withColumn(name + "_log", F.log(name))
        df = df.withColumn(name + "_high", F.col(name + "_log") > 3)
    return df


def fold(df: DataFrame, patterns: list[str]) -> DataFrame:
    for pattern in patterns:
        df = df.withColumn("description", F.regexp_replace("description", str(pattern), ""))
    return df


def chain(df: DataFrame) -> DataFrame:
    return (
        df.filter(F.col("quantity") > 0)
        .withColumn("total", F.col("price") * F.col("quantity"))
        .withColumn("year", F.year("ordered_at"))
        .withColumn("month", F.month("ordered_at"))
    )


def reduction(df: DataFrame, names: list[str]) -> DataFrame:
    return reduce(
        lambda frame, name: frame.withColumn(name, F.col(name) * F.col("rate")), names, df
    )


def reduction_as_call(df: DataFrame) -> DataFrame:
    return reduce(
        lambda frame, name: frame.withColumn(name, F.coalesce(F.col(name), F.lit("unknown"))),
        ["country", "region", "city"],
        df,
    )


def conditional_expression(df: DataFrame, names: list[str]) -> DataFrame:
    for name in names:
        df = df.withColumn(name, F.col(name) + F.col("offset")) if name != "id" else df
    return df


def renames(df: DataFrame) -> DataFrame:
    for name in ["first_name", "last_name", "street_address", "postal_code"]:
        df = df.withColumnRenamed(name, f"customer_{name}")
    return df


def drops(df: DataFrame, names: list[str]) -> DataFrame:
    for name in names:
        print(name)
        df = df.drop(name)
    return df
