"""Peers of bench/jobs/machines.ts. Each function prepares its inputs and returns the work to time."""

from functools import partial
from types import SimpleNamespace

import numpy as np
from sklearn import svm as libsvm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.decomposition import PCA, KernelPCA
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.preprocessing import normalize

FEW = 200


def gram(x, y, gamma):
    return lambda: rbf_kernel(x, gamma=gamma)[7]


def kernel_pca(x, y, gamma):
    return lambda: np.abs(KernelPCA(2, kernel="rbf", gamma=gamma).fit_transform(normalize(x)))


def sphere_svm(x, y, gamma, machines=libsvm):
    return lambda: [len(machines.SVC(gamma=gamma).fit(normalize(x), y).support_)]


def svm(x, y, gamma, machines=libsvm):
    return lambda: machines.SVC(gamma=gamma).fit(x, y).predict(x[:FEW])


def svm_with_probabilities(x, y, gamma):
    """Our fit always calibrates. This does so too, and as cheaply: on one held-out fifth."""

    def work():
        fold = list(StratifiedKFold(5, shuffle=True, random_state=0).split(x, y))[:1]
        CalibratedClassifierCV(libsvm.SVC(gamma=gamma), cv=fold).fit(x, y)
        return libsvm.SVC(gamma=gamma).fit(x, y).predict(x[:FEW])

    return work


def svm_predictions(x, y, gamma, machines=libsvm):
    model = machines.SVC(gamma=gamma).fit(x, y)
    return lambda: model.predict(x)


def svr(x, y, gamma, machines=libsvm):
    return lambda: machines.SVR(gamma=gamma).fit(x, y).predict(x[:FEW])


def on_intelex(job):
    """A job on the machines of scikit-learn-intelex. Its thread pool ignores OMP_NUM_THREADS, so n_jobs limits it."""

    def prepare(x, y, gamma):
        from sklearnex.svm import SVC, SVR

        return job(x, y, gamma, SimpleNamespace(SVC=partial(SVC, n_jobs=1), SVR=partial(SVR, n_jobs=1)))

    return prepare


intelex_sphere_svm, intelex_svm, intelex_svm_predictions, intelex_svr = map(
    on_intelex, [sphere_svm, svm, svm_predictions, svr]
)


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


def nystrom_pca(x, y, gamma, landmarks):
    """On the landmarks that we draw. Another draw would change the eigenvalues by more than any fault would."""

    def work():
        rows = normalize(x)
        features = Nystroem(gamma=gamma, n_components=len(landmarks)).fit(rows[landmarks.astype(int)]).transform(rows)
        pca = PCA(2)
        pca.fit_transform(features)
        return pca.singular_values_**2

    return work
