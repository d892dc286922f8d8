"""The smoothing spline, and the natural splines that pay for bending."""

from regviz.models.smoothing.spline import SmoothingSpline

__all__ = ["SmoothingSpline"]
