"""Gaussian processes: a prior over curves, given by how alike the curve is at two places."""

from regviz.models.process.model import GaussianProcess

__all__ = ["GaussianProcess"]
