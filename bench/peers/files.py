"""Scaling from file to file. Each gives the first values of its first column."""

import json
import os
import resource
import subprocess
import sys

COMPARED_ROWS = 1000


def with_pandas(source, output):
    import pandas as pd
    from sklearn.preprocessing import QuantileTransformer

    parquet = source.endswith(".parquet")

    def work():
        frame = pd.read_parquet(source) if parquet else pd.read_csv(source)
        scaled = pd.DataFrame(QuantileTransformer().fit_transform(frame), columns=frame.columns)
        (scaled.to_parquet if parquet else scaled.to_csv)(output, index=False)
        return scaled.iloc[:COMPARED_ROWS, 0].tolist()

    return work


def with_pyarrow(source, output):
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv, feather, parquet
    from pyarrow.json import read_json
    from sklearn.preprocessing import QuantileTransformer

    def write_json(table, path):
        """PyArrow has no writer of JSON."""
        table.to_pandas().to_json(path, orient="records", lines=True, date_format="iso", double_precision=15)

    read, write = {
        "csv": (csv.read_csv, csv.write_csv),
        "parquet": (parquet.read_table, parquet.write_table),
        "arrow": (feather.read_table, lambda table, path: feather.write_feather(table, path, "uncompressed")),
        "jsonl": (read_json, write_json),
    }[source.rsplit(".", 1)[1]]

    def work():
        table = read(source)
        columns = dict(zip(table.column_names, table.columns))
        names = [name for name, column in columns.items() if name != "id" and column.type in ("double", "int64")]
        scaled = QuantileTransformer(copy=False).fit_transform(np.array([columns[name] for name in names]).T)
        write(pa.table(columns | dict(zip(names, scaled.T))), output)
        return scaled[:COMPARED_ROWS, 0]

    return work


def with_polars(source, output):
    os.environ["POLARS_MAX_THREADS"] = "1"
    import polars as pl
    from sklearn.preprocessing import QuantileTransformer

    read, write = {
        "csv": (pl.read_csv, pl.DataFrame.write_csv),
        "parquet": (pl.read_parquet, pl.DataFrame.write_parquet),
        "arrow": (pl.read_ipc, pl.DataFrame.write_ipc),
        "jsonl": (pl.read_ndjson, pl.DataFrame.write_ndjson),
    }[source.rsplit(".", 1)[1]]

    def work():
        frame = read(source)
        names = [name for name, kind in frame.schema.items() if name != "id" and kind.is_numeric()]
        scaled = QuantileTransformer().fit_transform(frame.select(names).to_numpy())
        write(frame.with_columns(pl.from_numpy(scaled, names, orient="row")), output)
        return scaled[:COMPARED_ROWS, 0]

    return work


def from_cold(peer):
    """A peer in a new process, so that its start-up and imports count as ours do."""

    def prepare(source, output):
        peer(source, output)

        def work():
            answer = json.loads(subprocess.check_output([sys.executable, __file__, peer.__name__, source, output]))
            work.peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            return answer

        return work

    return prepare


with_pandas_from_cold = from_cold(with_pandas)
with_polars_from_cold = from_cold(with_polars)

if __name__ == "__main__":
    print(json.dumps(list(globals()[sys.argv[1]](*sys.argv[2:])())))
