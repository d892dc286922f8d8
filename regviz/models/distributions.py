"""The tails of Student's t and of F. Importing SciPy's would make `regviz fit` a third slower.

Tails are natural logarithms, so that a p-value below 1e-308 keeps its digits.
"""

import math
from functools import lru_cache

_NORMAL_975 = 1.959963984540054
_AS_NORMAL = 1e20  # degrees of freedom, at which t is the normal distribution to every digit


def log_f_tail(f: float, above: float, below: float) -> float:
    """log P(F > f), with these degrees of freedom above and below the line."""
    if not 0 < (odds := f * above / below) < math.inf:
        return math.nan if math.isnan(odds) else 0.0 if odds <= 0 else -math.inf
    a, b, x, y = below / 2, above / 2, 1 / (1 + odds), odds / (1 + odds)  # the tail is the incomplete beta Iₓ(a, b)
    log_front = -a * math.log1p(odds) + b * _log_share(odds) - _log_beta(a, b)
    if y * (a + b + 2) > b + 1:
        return log_front - math.log(_beta_fraction(a, b, x, y))
    return math.log1p(-math.exp(log_front) / _beta_fraction(b, a, y, x))


def log_t_tails(t: float, freedom: float) -> float:
    """log P(|T| > |t|)."""
    return log_f_tail(t * t, 1, min(freedom, _AS_NORMAL))


@lru_cache(maxsize=64)
def t_95(freedom: float) -> float:
    """The t with 5% beyond ±t, by Newton's method on the log of the tails against log t."""
    if freedom >= _AS_NORMAL:
        return _NORMAL_975
    t = _NORMAL_975 * (1 + (_NORMAL_975**2 + 1) / (4 * freedom))
    for _ in range(50):
        log_tails, odds = log_t_tails(t, freedom), t * t / freedom
        log_slope = math.log(2) - freedom / 2 * math.log1p(odds) + _log_share(odds) / 2 - _log_beta(freedom / 2, 0.5)
        step = (log_tails - math.log(0.05)) * math.exp(log_tails - log_slope)
        t *= math.exp(step)
        if abs(step) < 1e-8:  # the next would be about its square
            break
    return t


def _log_share(odds: float) -> float:
    """log(odds / (1 + odds))."""
    return -math.log1p(1 / odds) if odds > 1 else math.log(odds) - math.log1p(odds)


def _log_beta(a: float, b: float) -> float:
    """For a large argument the log-gammas cancel, so their difference comes from Stirling's series."""
    small, large = sorted((a, b))
    if large < 100:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    rise = (large - 0.5) * math.log1p(small / large) + small * (math.log(a + b) - 1)
    return math.lgamma(small) - rise - _stirling_rest(a + b) + _stirling_rest(large)


def _stirling_rest(z: float) -> float:
    return 1 / (12 * z) - 1 / (360 * z**3) + 1 / (1260 * z**5)


def _beta_fraction(a: float, b: float, x: float, y: float) -> float:
    """xᵃ yᵇ / (B(a, b) Iₓ(a, b)) for y = 1 − x, and x below the mean.

    This is DiDonato and Morris's continued fraction, which does not cancel for x near 1, by Lentz's method.
    """
    gap = a * y - b * x + 1
    value = upper = a * gap / (a + 1)
    lower = 0.0
    for m in range(1, 100_000):
        shared = m * (b - m) * x / (a + 2 * m - 1)
        numerator = shared * x * (a + m - 1) * (a + b + m - 1) / (a + 2 * m - 1)
        denominator = m + shared + (a + m) * (gap + m * (1 + y)) / (a + 2 * m + 1)
        lower, upper = 1 / (denominator + numerator * lower), denominator + numerator / upper
        value *= upper * lower
        if abs(upper * lower - 1) < 1e-15:
            break
    return value
