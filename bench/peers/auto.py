"""Gradient boosting with its defaults, on one thread, on the files of bench/auto-tables.ts."""

import sys
from pathlib import Path

import numpy as np


def read(path):
    """The columns and the target of the training and the test rows. Text stays text, and a gap in it is a category."""
    import pandas as pd

    parts = [pd.read_csv(f"{path}.{part}.csv", keep_default_na=False, na_values=[""]) for part in ("train", "test")]
    whole = pd.concat(parts, ignore_index=True)
    y = whole.pop("target")
    text = [name for name in whole if not pd.api.types.is_numeric_dtype(whole[name])]
    for name in text:
        whole[name] = whole[name].fillna("missing").astype(str)
    count = len(parts[0])
    return whole[:count], y[:count], whole[count:], y[count:], text


def catboost_model(classifies, text):
    from catboost import CatBoostClassifier, CatBoostRegressor

    kind = CatBoostClassifier if classifies else CatBoostRegressor
    return kind(cat_features=text, thread_count=1, verbose=0, allow_writing_files=False)


def hist_model(classifies, _text):
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    return (HistGradientBoostingClassifier if classifies else HistGradientBoostingRegressor)(random_state=0)


def fitter(path, make_model):
    """Reads a table, and gives the work of fitting it, which returns the test loss."""
    from sklearn.metrics import log_loss

    x, y, test_x, test_y, text = read(path)
    classifies = Path(path).name.startswith("classify")
    make_model(classifies, text)

    def fit():
        model = make_model(classifies, text).fit(x, y)
        if classifies:
            return log_loss(test_y, model.predict_proba(test_x), labels=model.classes_)
        return np.sqrt(np.mean((model.predict(test_x) - test_y) ** 2))

    return fit


def fit_all(tables, make_model):
    paths = sorted(str(path).removesuffix(".train.csv") for path in Path(tables).glob("*.train.csv"))
    fits = [fitter(path, make_model) for path in paths]
    return lambda: [fit() for fit in fits]


def catboost(tables):
    return fit_all(tables, catboost_model)


def hist_gradient_boosting(tables):
    return fit_all(tables, hist_model)


def single_records(tables, name, count):
    x, y, test_x, _, text = read(f"{tables}/{name}")
    model = catboost_model(False, text).fit(x, y)
    rows = test_x[: int(count)].values.tolist()
    return lambda: [model.predict(row) for row in rows]


if __name__ == "__main__":
    print(fitter(sys.argv[1], catboost_model)())
