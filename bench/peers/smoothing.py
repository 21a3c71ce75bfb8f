import numpy as np
from KDEpy import FFTKDE


def density_grid(x, bandwidth):
    grid = np.linspace(-6, 6, 1024)
    return lambda: FFTKDE(bw=bandwidth).fit(x).evaluate(grid)


def density_grid_by_rule(x):
    return density_grid(x, "ISJ")


def density_grid_2d(x, y, bandwidth):
    axis = np.linspace(-6, 6, 256)
    grid = np.stack(np.meshgrid(axis, axis, indexing="ij"), axis=-1).reshape(-1, 2)
    points = np.column_stack([y, x])
    return lambda: FFTKDE(bw=bandwidth).fit(points).evaluate(grid)
