"""Runs SQL on a Spark cluster of two executors, on loopback. Requests and replies are lines of JSON."""

import json
import math
import os
import runpy
import sys
import time
from pathlib import Path

# The JVM inherits standard output, so replies go through a copy of it.
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)

os.environ["PYSPARK_PYTHON"] = sys.executable

from pyspark.sql import SparkSession  # noqa: E402

# The JVMs live too briefly to gain from their optimising compiler.
JVM_OPTIONS = "-XX:TieredStopAtLevel=1"

spark = (
    SparkSession.builder.master("local-cluster[2,1,1024]")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.memory", "3g")  # Room to parse and plan a blend's long query.
    .config("spark.driver.extraJavaOptions", JVM_OPTIONS)
    .config("spark.executor.extraJavaOptions", JVM_OPTIONS)
    .config("spark.ui.enabled", "false")
    .config("spark.ui.showConsoleProgress", "false")
    .config("spark.sql.shuffle.partitions", "2")
    .getOrCreate()
)
spark.sparkContext.setLogLevel("OFF")


def executors():
    """Waits for both to join. The status also lists the driver."""
    status = spark.sparkContext._jsc.sc().getExecutorMemoryStatus
    deadline = time.time() + 120
    while status().size() < 3 and time.time() < deadline:
        time.sleep(0.2)
    return status().size() - 1


def plain(value):
    """JSON has no NaN or infinity, so they go as objects."""
    return {"number": json.dumps(value)} if isinstance(value, float) and not math.isfinite(value) else value


def records(frame):
    return [{name: plain(value) for name, value in row.asDict().items()} for row in frame.collect()]


def answer(request):
    if "sql" in request:
        return records(spark.sql(request["sql"]))
    if "onnx" in request:
        score = runpy.run_path(Path(__file__).parents[2] / "examples/score_on_spark.py")["score"]
        return records(score(spark.table(request["view"]), request["onnx"]))
    if "parquet" in request:
        return spark.read.parquet(request["parquet"]).repartition(2).createTempView(f"`{request['view']}`")
    return executors()


for line in sys.stdin:
    try:
        reply = {"result": answer(json.loads(line))}
    except Exception as error:
        reply = {"error": str(error)}
    print(json.dumps(reply, default=str), file=replies, flush=True)
spark.stop()
