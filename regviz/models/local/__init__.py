"""Models that keep their points and predict from those nearby.

weighting.py turns distances into weights, and cloud.py applies that to every point: together they are the
definition. Start there, then at smoother.py and fit.py. Join the dots needs only interpolation.py.

    kinds/  a file for each model: its parameters, and the weighting that they make
    fast/   shortcuts to the same predictions
"""

from regviz.models.local.kinds.join_the_dots import JoinTheDots
from regviz.models.local.kinds.kernel_regression import KernelRegression
from regviz.models.local.kinds.locally_weighted import LocallyWeighted
from regviz.models.local.kinds.nearest_neighbors import NearestNeighbors

__all__ = ["JoinTheDots", "KernelRegression", "LocallyWeighted", "NearestNeighbors"]
