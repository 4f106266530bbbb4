"""A local Spark session tuned for very many very small queries."""

import logging
import os
import sys
import tempfile
import warnings

import pyspark
from pyspark.sql import SparkSession

SPARK_VERSION = tuple(int(part) for part in pyspark.__version__.split(".")[:2])

SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    "spark.sql.warehouse.dir": tempfile.gettempdir(),
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.session.timeZone": "UTC",
    # Planning in stages and compiling a query cost more than interpreting a few rows.
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    # PySpark 4 otherwise walks the Python stack on every Column call.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    # Nothing reads the plan descriptions and events that each query otherwise produces.
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.ui.retainedExecutions": "1",
    "spark.ui.retainedJobs": "1",
    "spark.ui.retainedStages": "1",
    "spark.broadcast.compress": "false",
    "spark.shuffle.compress": "false",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn400m",
}
CONNECT_SERVER = {
    "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.connect.grpc.binding.port": "0",
}


def start_spark(connect: bool) -> SparkSession:
    os.environ["PYSPARK_PYTHON"] = sys.executable
    # A conda environment, such as .venv-spark35, carries the JDK that its PySpark needs.
    bundled_java_home = os.path.join(sys.prefix, "lib", "jvm")
    if os.path.isdir(bundled_java_home):
        os.environ["JAVA_HOME"] = bundled_java_home
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    # Many programs fail on purpose, and PySpark logs each failure with its JVM stack.
    logging.disable()
    warnings.simplefilter("ignore")
    builder = SparkSession.builder.master("local[1]")
    for key, value in (SETTINGS | CONNECT_SERVER if connect else SETTINGS).items():
        builder = builder.config(key, value)
    spark = builder.getOrCreate()
    return connect_to(spark) if connect else spark


def connect_to(server: SparkSession) -> SparkSession:
    """`remote("local")` would insist on port 15002, which may be taken."""
    service = getattr(server._jvm, "org.apache.spark.sql.connect.service.SparkConnectService$")
    port = getattr(service, "MODULE$").localPort()
    os.environ["SPARK_CONNECT_MODE_ENABLED"] = "1"
    return SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
