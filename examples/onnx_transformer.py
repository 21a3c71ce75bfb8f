"""A scikit-learn transformer that fits by kernelkit's command line and transforms in onnxruntime."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
from sklearn.base import BaseEstimator, TransformerMixin


class KdiTransformer(TransformerMixin, BaseEstimator):
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y=None):
        with tempfile.TemporaryDirectory() as folder:
            names = ",".join(f"x{j}" for j in range(np.shape(X)[1]))
            np.savetxt(f"{folder}/x.csv", X, delimiter=",", header=names, comments="")
            for words in (f"scale x.csv --columns {names} --alpha {self.alpha} --model m.json --json", "export m.json --output m.onnx"):
                subprocess.run(["kernelkit", *words.split()], cwd=folder, check=True, stdout=subprocess.DEVNULL)
            self.graph_ = Path(folder, "m.onnx").read_bytes()
        return self

    def transform(self, X):
        columns = {f"x{j}": column for j, column in enumerate(np.asarray(X, float).T)}
        return onnxruntime.InferenceSession(self.graph_).run(["transformed"], columns)[0]
