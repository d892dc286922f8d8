"""Models that keep their points and predict from those nearby."""

from regviz.models.local.join_the_dots import JoinTheDots
from regviz.models.local.kernel_regression import KernelRegression
from regviz.models.local.locally_weighted import LocallyWeighted
from regviz.models.local.nearest_neighbors import NearestNeighbors

__all__ = ["JoinTheDots", "KernelRegression", "LocallyWeighted", "NearestNeighbors"]
