"""A network of one hidden layer: a basis model that learns its own basis."""

from regviz.models.network.model import Network

__all__ = ["Network"]
