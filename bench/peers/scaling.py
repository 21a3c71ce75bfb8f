def kditransform(x):
    from kditransform import KDITransformer

    KDITransformer().fit_transform(x[:2000])  # Compiles its Numba routines before the clock starts.
    return lambda: KDITransformer().fit_transform(x)


def quantile_transformer(x):
    from sklearn.preprocessing import QuantileTransformer

    return lambda: QuantileTransformer(random_state=0).fit_transform(x)


def quantile_transform(x, **_):
    from sklearn.preprocessing import QuantileTransformer

    model = QuantileTransformer(random_state=0).fit(x)
    return lambda: model.transform(x)


def exported(x, graph):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options)
    return lambda: session.run(None, {f"x{j + 1}": column for j, column in enumerate(x.T)})[0]


def inverse(x, levels):
    from kditransform import KDITransformer

    model = KDITransformer().fit(x)
    return lambda: model.inverse_transform(levels)


def discretize(x, **_):
    from kditransform import KDIDiscretizer

    column = x.reshape(-1, 1)
    KDIDiscretizer().fit(column[:200])
    return lambda: KDIDiscretizer().fit_transform(column)


def discretize_each(x, **_):
    import numpy as np
    from kditransform import KDIDiscretizer

    return lambda: np.hstack([KDIDiscretizer().fit_transform(column.reshape(-1, 1)) for column in x.T])


def correlate(x):
    import numpy as np

    scale = kditransform(x)
    return lambda: np.corrcoef(scale(), rowvar=False)
