"""Peers of bench/jobs/tests.ts. Each function prepares its inputs and returns the work to time."""


def permanova(x, group, **_):
    from skbio.diversity import beta_diversity
    from skbio.stats.distance import permanova as test

    def work():
        distances = beta_diversity("braycurtis", x / x.sum(axis=1, keepdims=True), validate=False)
        result = test(distances, group.astype(int), permutations=9999, seed=0)
        return [result["p-value"], result["test statistic"]]

    return work
