"""Reads a JSON list of {x, y, fresh}, and writes a default MLPClassifier's probabilities for each `fresh`."""

import json
import sys
import warnings

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

warnings.simplefilter("ignore", ConvergenceWarning)
answers = [
    MLPClassifier(random_state=0).fit(problem["x"], problem["y"]).predict_proba(problem["fresh"]).tolist()
    for problem in json.load(sys.stdin)
]
json.dump(answers, sys.stdout)
