"""A coin's chance of heads θ, judged by h ln θ + t ln(1 − θ) − λ(θ − θ₀)²."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats
from regviz.likelihood.settings import Coin


def log_likelihood(coin: Coin, theta: ArrayLike) -> Floats:
    """h ln θ + t ln(1 − θ), where a count of zero adds nothing even at θ = 0 or 1."""
    theta = np.asarray(theta, float)
    total = np.zeros_like(theta)
    with np.errstate(divide="ignore"):
        if coin.heads:
            total += coin.heads * np.log(theta)
        if coin.tails:
            total += coin.tails * np.log1p(-theta)
    return total


def penalised(coin: Coin, theta: ArrayLike) -> Floats:
    price: Floats = coin.penalty * (np.asarray(theta, float) - coin.guess) ** 2
    return log_likelihood(coin, theta) - price


def most_likely(coin: Coin) -> float:
    """h / (h + t). NaN without flips, when every θ is as likely as any other."""
    flips = coin.heads + coin.tails
    return coin.heads / flips if flips else math.nan


def maximiser(coin: Coin) -> float:
    """The θ in [0, 1] with the highest penalised log-likelihood; NaN with neither flips nor a penalty."""
    plain = most_likely(coin)
    if not coin.penalty:
        return plain
    if math.isnan(plain):
        return coin.guess

    def slope(theta: float) -> float:
        heads = coin.heads / theta if coin.heads else 0.0
        tails = coin.tails / (1 - theta) if coin.tails else 0.0
        return heads - tails - 2 * coin.penalty * (theta - coin.guess)

    # With only heads or only tails, a weak penalty leaves the peak at the very end.
    if (not coin.tails and slope(1.0) >= 0) or (not coin.heads and slope(0.0) <= 0):
        return plain
    low, high = sorted((plain, coin.guess))  # the objective is concave, and peaks between its two parts' peaks
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if slope(middle) > 0 else (low, middle)
    return middle


def flipped(coin: Coin, count: int) -> Coin:
    heads = int(np.random.default_rng(coin.seed).binomial(count, coin.chance))
    return replace(coin, heads=coin.heads + heads, tails=coin.tails + count - heads, seed=(coin.seed + 1) % 2**63)
