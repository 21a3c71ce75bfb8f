"""Checks each FOLDER/NAME.onnx, runs it on the columns in NAME.json, and prints all the outputs as JSON."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def feed(cells, port):
    if port.type == "tensor(string)":
        return np.array([cell or "" for cell in cells], object)
    return np.array(cells, float)


results = {}
for path in Path(sys.argv[1]).glob("*.onnx"):
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    columns = json.loads(path.with_suffix(".json").read_text())
    outputs = session.run(None, {port.name: feed(columns[port.name], port) for port in session.get_inputs()})
    results[path.stem] = {
        port.name: np.where(values == values, values, None).T.tolist()
        for port, values in zip(session.get_outputs(), outputs)
    }
print(json.dumps(results))
