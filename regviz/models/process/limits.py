"""How much a Gaussian process takes, and how little it can be tuned on."""

from regviz.errors import InputError

MOST_POINTS = 100_000
MOST_PLACES = 3_000  # distinct x, where every pair of them must be weighed
MOST_WAVES = 900  # in a cosine series that stands for more places than that
LENGTHS_IN_RANGE = 256  # the RBF kernel then needs fewer waves, for a length down to the range of x over this
LEAST_PERIODIC_LENGTH = 0.025  # and so does the periodic kernel
LEAST_RATIO = 1e-10  # noise² / signal²; below it, rounding would be the noise

# The size of what the points do not show. These suit the empty canvas.
USUAL_EXTENT, USUAL_HEIGHT = 5.0, 2.0
USUAL_SIGNAL = 1.5  # times the farthest that y is from its mean
USUAL_NOISE = 0.1  # times the signal


def too_many_places(count: int, when: str) -> InputError:
    return InputError(
        f"{when}, a Gaussian process takes at most {MOST_PLACES:,} different x, and the data has {count:,}."
    )
