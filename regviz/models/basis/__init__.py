"""Models that are linear in their weights: f(x) = b + Σ θⱼ φⱼ(x), with an optional penalty on θ.

Start at model.py and fit.py, which all of them share. traits.py says what they offer, losses.py names the solver
of each loss, and posterior.py reads ridge as a prior.

    kinds/      a file for each model: its parameters, and the functions that they make
    functions/  what a set of basis functions is, and the sets that take more than a few lines
    solver/     one fit, by QR and SVD: least squares, ridge and the lasso
    text/       formulas, equations and scripts
    fast/       shortcuts to the results of refitting
"""

from regviz.models.basis.kinds.custom import CustomBasis
from regviz.models.basis.kinds.fourier import Fourier
from regviz.models.basis.kinds.linear import Linear
from regviz.models.basis.kinds.polynomial import Polynomial
from regviz.models.basis.kinds.radial import RadialBasis
from regviz.models.basis.kinds.sigmoid import Sigmoid
from regviz.models.basis.kinds.spline import Spline
from regviz.models.basis.kinds.wavelet import Wavelet

__all__ = ["CustomBasis", "Fourier", "Linear", "Polynomial", "RadialBasis", "Sigmoid", "Spline", "Wavelet"]
