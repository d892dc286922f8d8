"""Curves that pay for bending: the smoothing spline, and a sum of such curves."""

from regviz.models.smoothing.spline import SmoothingSpline

__all__ = ["SmoothingSpline"]
