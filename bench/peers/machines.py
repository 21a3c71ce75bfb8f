"""Peers of bench/jobs/machines.ts. Each function prepares its inputs and returns the work to time."""

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.decomposition import PCA, KernelPCA
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, SVR

FEW = 200


def gram(x, y, gamma):
    return lambda: rbf_kernel(x, gamma=gamma)[7]


def kernel_pca(x, y, gamma):
    return lambda: np.abs(KernelPCA(2, kernel="rbf", gamma=gamma).fit_transform(normalize(x)))


def sphere_svm(x, y, gamma):
    return lambda: [len(SVC(gamma=gamma).fit(normalize(x), y).support_)]


def svm(x, y, gamma):
    return lambda: SVC(gamma=gamma).fit(x, y).predict(x[:FEW])


def svm_with_probabilities(x, y, gamma):
    """Our fit always calibrates. This does so too, and as cheaply: on one held-out fifth."""

    def work():
        fold = list(StratifiedKFold(5, shuffle=True, random_state=0).split(x, y))[:1]
        CalibratedClassifierCV(SVC(gamma=gamma), cv=fold).fit(x, y)
        return SVC(gamma=gamma).fit(x, y).predict(x[:FEW])

    return work


def svm_predictions(x, y, gamma):
    model = SVC(gamma=gamma).fit(x, y)
    return lambda: model.predict(x)


def svr(x, y, gamma):
    return lambda: SVR(gamma=gamma).fit(x, y).predict(x[:FEW])


def ridge(x, y, gamma):
    return lambda: KernelRidge(alpha=0.1, kernel="rbf", gamma=gamma).fit(x, y - y.mean()).predict(x[:FEW]) + y.mean()


def tuned_ridge(x, y, gamma):
    """The three folds and the seven penalties that our search visits, on one Gram matrix."""

    def work():
        kernel = rbf_kernel(x, gamma=gamma)
        folds = list(KFold(5, shuffle=True, random_state=0).split(x))[:3]
        penalties = {"alpha": 10 / 5.0 ** np.arange(7)}
        search = GridSearchCV(KernelRidge(kernel="precomputed"), penalties, cv=folds).fit(kernel, y - y.mean())
        return search.predict(kernel[:FEW]) + y.mean()

    return work


def permanova(x, y, gamma):
    """The distances, those of the kernel's feature space, are made before the clock starts."""
    from skbio.stats.distance import DistanceMatrix, permanova

    kernel = rbf_kernel(normalize(x), gamma=gamma)
    distances = np.sqrt(np.maximum(2 - kernel - kernel.T, 0))
    matrix = DistanceMatrix((distances + distances.T) / 2)
    return lambda: [permanova(matrix, y.astype(int), permutations=9999, seed=0)["p-value"]]


def nystrom_pca(x, y, gamma):
    def work():
        features = Nystroem(gamma=gamma, n_components=500, random_state=0).fit_transform(normalize(x))
        pca = PCA(2)
        pca.fit_transform(features)
        return pca.singular_values_**2

    return work
