"""The additive model: a smooth curve for each input."""

from regviz.models.additive.model import Additive

__all__ = ["Additive"]
