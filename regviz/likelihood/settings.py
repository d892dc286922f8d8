"""What the user sets in the labs. A document holds these, so this file stays light."""

from dataclasses import dataclass
from typing import Any

from regviz.errors import InputError
from regviz.params import SEED, Declared, Integer, Number, Positions, declare

MOST_FLIPS = 10**9
MOST_SAMPLES = 10_000
FARTHEST = 1e9  # of a sample, a mean or a guess
NARROWEST = 1e-9  # of a Gaussian


def _count(label: str) -> Integer:
    return Integer(label, f"How many of the flips came up {label.lower()}.", 0, MOST_FLIPS, slider=(0, 100))


def _place(label: str, help: str) -> Number:
    return Number(label, help, -FARTHEST, FARTHEST, slider=(0, 10))


def _spread(label: str, help: str) -> Number:
    return Number(label, help, NARROWEST, FARTHEST, slider=(0.1, 4))


class _Flips(Positions):
    def clean(self, name: str, value: Any) -> tuple[float, ...]:
        counts = super().clean(name, value)
        if len(counts) not in (0, 2) or any(isinstance(n, tuple) or n % 1 or not 0 <= n <= MOST_FLIPS for n in counts):
            raise InputError(f"{name} must be a count of heads and a count of tails.")
        return counts


@dataclass(frozen=True)
class Coin(Declared):
    heads: int = declare(7, _count("Heads"))
    tails: int = declare(3, _count("Tails"))
    guess: float = declare(0.6, Number("Guess θ₀", "The chance of heads that you believed in before any flip.", 0, 1))
    penalty: float = declare(
        0.0,
        Number(
            "Penalty λ",
            "How hard the guess pulls on the estimate. More flips outweigh it.",
            0,
            10_000,
            slider=(0.1, 10_000),
            log=True,
        ),
    )
    chance: float = declare(0.7, Number("True θ", "The chance of heads of the coin that the buttons flip.", 0, 1))
    seed: int = declare(0, SEED)
    pinned: tuple[float, ...] = declare((), _Flips("Pinned", "Earlier heads and tails, whose curve stays as a ghost."))


class _Samples(Positions):
    def clean(self, name: str, value: Any) -> tuple[float, ...]:
        samples = super().clean(name, value)
        if len(samples) > MOST_SAMPLES or any(isinstance(x, tuple) or abs(x) > FARTHEST for x in samples):
            raise InputError(f"{name} must be at most {MOST_SAMPLES:,} numbers, each within ±{FARTHEST:,.0f}.")
        return samples


@dataclass(frozen=True)
class Gaussian(Declared):
    samples: tuple[float, ...] = declare((), _Samples("Samples", "The values that were observed."))
    guess: float = declare(3.0, _place("Guess c", "What you believed the mean to be. It counts as one more sample."))
    mean: float = declare(5.0, _place("True mean μ", "The mean of the Gaussian that samples are drawn from."))
    sigma: float = declare(1.5, _spread("Known σ", "The standard deviation of the Gaussian that samples come from."))
    # A Gaussian to hold against the best one. None follows the estimate.
    trial_mean: float | None = declare(None, _place("Your μ", "The mean of your own Gaussian."))
    trial_sigma: float | None = declare(None, _spread("Your σ", "The standard deviation of your own Gaussian."))
    seed: int = declare(0, SEED)
