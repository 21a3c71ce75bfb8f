import numpy as np


def alpha_search(x, y, fold, alphas):
    """The held-out RMSE of least squares after min-max scaling, each alpha, and quantile scaling."""
    from kditransform import KDITransformer
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import MinMaxScaler, QuantileTransformer

    scalers = [MinMaxScaler(clip=True), *(KDITransformer(alpha=alpha) for alpha in alphas), QuantileTransformer()]
    search = GridSearchCV(
        Pipeline([("scale", "passthrough"), ("model", LinearRegression())]),
        {"scale": scalers},
        cv=PredefinedSplit(fold.astype(int)),
        scoring="neg_root_mean_squared_error",
    )
    return lambda: -search.fit(x, y).cv_results_["mean_test_score"]


def cross_validate(x, y, fold):
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), LinearRegression())
    return lambda: cross_val_predict(model, x, y, cv=PredefinedSplit(fold.astype(int)))


def single_records(x, y, count, **_):
    from kditransform import KDITransformer
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(KDITransformer(alpha=1.0), LinearRegression()).fit(x, y)
    return lambda: np.concatenate([model.predict(x[row : row + 1]) for row in range(int(count))])


def area_under_curve(labels, scores):
    from sklearn.metrics import roc_auc_score

    return lambda: [roc_auc_score(labels, scores)]
