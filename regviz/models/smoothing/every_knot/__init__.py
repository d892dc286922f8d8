"""The smoothing spline, exactly: a banded system with a knot at every x."""
