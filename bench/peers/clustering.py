from sklearn.cluster import DBSCAN, HDBSCAN, MeanShift, estimate_bandwidth


def bandwidth(points):
    return lambda: [estimate_bandwidth(points)]


def mean_shift(points, bandwidth=None, **_):
    return lambda: MeanShift(bandwidth=bandwidth, bin_seeding=True).fit(points).labels_


def mean_shift_all_seeds(points, bandwidth):
    return lambda: MeanShift(bandwidth=bandwidth).fit(points).labels_


def dbscan(points, radius, minPoints):
    return lambda: DBSCAN(eps=radius, min_samples=int(minPoints)).fit(points).labels_


def hdbscan(points, **_):
    return lambda: HDBSCAN(copy=True).fit(points).labels_
