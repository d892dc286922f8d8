"""Shortcuts to the results of weighing every point and of refitting. None defines anything.

    router.py             orders the places and folds, and sends them along one of the routes
    routes.py             which shortcut covers what; the rest is weighed point by point

With any number of inputs:

    kd_tree.py            only the points that can have weight
    moments.py            normal equations from one matrix product
    nested_neighbours.py  a sweep of k from one search, by running_means.py

With one input:

    sorted_points.py      one sort for all folds
    prefix_sums.py        plain means
    windows.py            only the stretch of points that can have weight
    gauss_transform.py    the fast Gauss transform, and its like for kernels that stop, on power_sums.py
    adjacent_ranks.py     held-out predictions of joining the dots
"""
