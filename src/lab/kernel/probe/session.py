"""Identifies the Spark session."""

from __future__ import annotations

import sys
from functools import cache
from importlib.machinery import PathFinder
from typing import Any

CONNECT_SESSION_MODULE = "pyspark.sql.connect.session"


def get_imported(module: str, name: str) -> Any:
    """Returns `module.name` if `module` is already imported, else None."""
    return vars(sys.modules[module]).get(name) if sys.modules.get(module) else None


def has_jvm(context: Any) -> bool:
    """Calling a dead JVM would make Py4J configure the root logger."""
    if context._jsc is None:
        return False
    process = vars(context._gateway).get("proc")
    return process is None or process.poll() is None


def can_import_spark() -> bool:
    return "pyspark" in sys.modules or is_spark_on_path(tuple(sys.path))


@cache
def is_spark_on_path(path: tuple[str, ...]) -> bool:
    """`findspark` adds PySpark to the path when it is called."""
    return any(PathFinder.find_spec(name, path) for name in ("pyspark", "findspark", "snowflake"))


def get_connect_session() -> Any:
    session_class = get_imported(CONNECT_SESSION_MODULE, "SparkSession")
    # PySpark 3.4 and Databricks Connect 13 keep the session in the module.
    return (session_class and vars(session_class).get("_default_session")) or get_imported(
        CONNECT_SESSION_MODULE, "_active_spark_session"
    )


def describe_session() -> dict[str, Any] | None:
    version = get_imported("pyspark", "__version__")
    if version is None:
        return {"flavor": "snowpark"} if get_imported("snowflake.snowpark", "Session") else None
    version = get_spark_version(version)
    if remote := get_connect_session():
        if version.startswith("3."):
            return {"flavor": "connect", "version": version}
        # A rewrite must run on client and server. Only servers from 4.0 send a session id.
        if vars(remote._client).get("_server_session_id"):
            return {"flavor": "connect", "version": "4.0"}
        return {"flavor": "connect"}
    local = get_imported("pyspark.sql.session", "SparkSession")
    if local and local._instantiatedSession:
        return {"flavor": "classic", "version": version}
    return None


def get_spark_version(package_version: str) -> str:
    """Databricks Connect's `pyspark` has the version of its Databricks Runtime."""
    major = int(package_version.partition(".")[0])
    if major < 13:
        return package_version
    return "3.4" if major == 13 else "3.5" if major < 17 else "4.0"
