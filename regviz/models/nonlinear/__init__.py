"""Least squares on a typed formula, which needs no start values.

model.py         the settings, and how the parts below make a fit and its folds
presets.py       the usual curves of a laboratory
curve.py         the formula with its inputs and parameters told apart
centring.py      the same curves in working parameters, which behave where x is far from zero
sizes.py         how large each parameter is likely to be, from where it stands in the formula
plan.py          all that follows from a formula alone, compiled once
surface.py       the SSE of some points, with its derivatives, at many places at once
descent.py       from many starts to the bottoms of their valleys
search.py        where to start
trust_region.py  from one start that may be far off
newton.py        the shortcut near a bottom, for one fit and for all folds at once
solving.py       one fit, and every fold's
tangent.py       the fit's linear approximation: its rank, and the covariance
fit.py           the fitted curve, its uncertainty, and what to say of it
script.py        the same fit by SciPy
"""

from regviz.models.nonlinear.model import Nonlinear

__all__ = ["Nonlinear"]
