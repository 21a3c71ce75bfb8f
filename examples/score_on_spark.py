"""Scores a Spark DataFrame with an exported model, in onnxruntime on the executors.

spark-submit examples/score_on_spark.py MODEL.onnx INPUT.parquet OUTPUT.parquet
"""

import sys
from pathlib import Path

import onnxruntime
import pyarrow as pa
from pyspark.sql import SparkSession, types


def score(frame, path):
    """The frame with the model's outputs as further columns. Dates must be doubles: see docs/export.md."""
    graph = frame.sparkSession.sparkContext.broadcast(Path(path).read_bytes())
    names, outputs = frame.columns, onnxruntime.InferenceSession(graph.value).get_outputs()
    # mapInArrow parses column names, and so fails on one with a dot or a backtick.
    numbered = frame.toDF(*map(str, range(len(names))))
    schema = types.StructType(list(numbered.schema))
    for output in outputs:
        cell = types.StringType() if output.type == "tensor(string)" else types.DoubleType()
        schema.add(output.name, types.ArrayType(cell) if len(output.shape) == 2 else cell)

    def feed(column, port):
        if port.type == "tensor(string)":
            return column.cast(pa.string()).fill_null("").to_numpy(zero_copy_only=False)
        return column.cast(pa.float64()).to_numpy(zero_copy_only=False)  # A null becomes NaN.

    def score_partition(batches):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Spark runs a task on each core already.
        session = onnxruntime.InferenceSession(graph.value, options)
        for batch in batches:
            inputs = {port.name: feed(batch[names.index(port.name)], port) for port in session.get_inputs()}
            results = session.run(None, inputs)
            added = [pa.array(list(result) if result.ndim == 2 else result) for result in results]
            yield pa.RecordBatch.from_arrays(batch.columns + added, names=schema.names)

    return numbered.mapInArrow(score_partition, schema).toDF(*names, *(output.name for output in outputs))


if __name__ == "__main__":
    model, source, destination = sys.argv[1:]
    score(SparkSession.builder.getOrCreate().read.parquet(source), model).write.parquet(destination)
