"""Describes the user's Spark session and DataFrames, without side effects.

The frontend sends these modules as text, and `bootstrap` loads them. They read PySpark's private
fields, because the public methods fill caches, retry for minutes or, on Spark Connect, make the
server analyze a plan, which can start a job. `src/probe/protocol.ts` defines the request and the
report.
"""
