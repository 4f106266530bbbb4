"""Serves requests from the tests on one Spark session: one JSON line in, one JSON line out."""

import json
import os
import sys
from dataclasses import asdict

from .programs import Runner
from .session import start_spark
from .signatures import find_table_mismatches

# Spark's JVM inherits standard output, so the responses get their own file descriptor.
responses = os.fdopen(os.dup(sys.stdout.fileno()), "w")
os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

spark = start_spark(connect="--connect" in sys.argv)
runner = Runner(spark)
handlers = {
    "version": lambda: spark.version,
    "run": lambda cells, inputs: [asdict(run) for run in runner.run_twice(cells, inputs)],
    "tableFaults": lambda functions, methods: find_table_mismatches(spark, functions, methods),
}

for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(json.dumps(handlers[name](*arguments)), file=responses, flush=True)
