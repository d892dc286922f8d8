"""Models that are linear in their weights: f(x) = b + Σ θⱼ φⱼ(x), with an optional penalty on θ."""

from regviz.models.basis.fourier import Fourier
from regviz.models.basis.linear import Linear
from regviz.models.basis.polynomial import Polynomial
from regviz.models.basis.radial import RadialBasis
from regviz.models.basis.sigmoid import Sigmoid
from regviz.models.basis.spline import Spline
from regviz.models.basis.wavelet import Wavelet

__all__ = ["Fourier", "Linear", "Polynomial", "RadialBasis", "Sigmoid", "Spline", "Wavelet"]
