"""Overflow ends as NaN, which is how a fit says "undefined"."""

import numpy as np

from regviz.arrays import Floats

quietly = np.errstate(all="ignore")


def finite(values: Floats) -> Floats:
    """NaN in place of an overflow."""
    return values + values * 0.0
