"""Shortcuts to the results of weighing every point and of refitting. None defines anything.

    router.py           orders the places and folds, and sends them along a route
    sweeps.py           many widths or many k from one sort or search, with running_means.py
    moments.py          local fits from their normal equations, and whether to trust them

With any number of inputs:

    groups.py           places that are close together, and the points that may count there
    products.py         normal equations from matrix products
    radii.py            how far a span reaches from each place of a group
    search.py           only the points that have weight, to be weighed one by one
    kd_tree.py          a few nearest points, from a k-d tree

With one input:

    sorted_points.py    one sort for all folds
    gauss_grid.py       the fast Gauss transform for a fixed width
    routes.py           what serves for the other weightings, and where the grid is not trusted:
    prefix_sums.py        plain means
    gauss_transform.py    power series for widths that vary and kernels that stop, on power_sums.py
    windows.py            only the stretch of points that can have weight
    adjacent_runs.py    held-out predictions of joining the dots
"""
