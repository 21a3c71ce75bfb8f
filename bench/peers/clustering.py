import json
import sys

from sklearn.cluster import DBSCAN, HDBSCAN, KMeans, MeanShift, estimate_bandwidth
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale


def bandwidth(points):
    return lambda: [estimate_bandwidth(points)]


def mean_shift(points, bandwidth=None, **_):
    return lambda: MeanShift(bandwidth=bandwidth, bin_seeding=True).fit(points).labels_


def mean_shift_all_seeds(points, bandwidth):
    return lambda: MeanShift(bandwidth=bandwidth).fit(points).labels_


def dbscan(points, radius, minPoints):
    return lambda: DBSCAN(eps=radius, min_samples=int(minPoints)).fit(points).labels_


def intelex_dbscan(points, radius, minPoints):
    """Its thread pool ignores OMP_NUM_THREADS, so n_jobs limits it."""
    from sklearnex.cluster import DBSCAN as Accelerated

    return lambda: Accelerated(eps=radius, min_samples=int(minPoints), n_jobs=1).fit(points).labels_


def hdbscan(points, **_):
    return lambda: HDBSCAN(copy=True).fit(points).labels_


def k_means(points, count):
    return KMeans(count, n_init=10, random_state=0).fit(points).labels_


def k_means_search(points, **_):
    """The best silhouette among 2 to 10 clusters."""
    return lambda: max((k_means(points, count) for count in range(2, 11)), key=lambda labels: silhouette_score(points, labels))


if __name__ == "__main__":
    given = json.load(sys.stdin)
    rows = scale(given["points"]) if given["standardize"] else given["points"]
    json.dump([k_means_search(rows)().tolist(), k_means(rows, given["count"]).tolist()], sys.stdout)
