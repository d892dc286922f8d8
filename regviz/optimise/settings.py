"""What the user sets of an optimiser. A document holds this, so the file stays light."""

from dataclasses import dataclass

from regviz.params import SEED, Choice, Declared, Flag, Integer, Number, declare

METHODS = {
    "gradient": "Gradient descent",
    "stochastic": "Stochastic descent",
    "mini-batch": "Mini-batch descent",
    "newton": "Newton's method",
    "normal": "Normal equations",
}


@dataclass(frozen=True)
class Optimiser(Declared):
    method: str = declare(
        "gradient", Choice("Method", "How to look for the weights with the least loss.", METHODS, resets=("step_size",))
    )
    step_size: float | None = declare(
        None,
        Number(
            "Step α",
            "How far each step goes downhill. Too small a step crawls; too large overshoots, and the loss grows.",
            0,
            above_low=True,
            slider=lambda _, scale: (scale.extent / 100, scale.extent * 10),  # the extent is the default step
            log=True,
            when=lambda optimiser, _: optimiser.descends,
        ),
    )
    batch: int = declare(
        5,
        Integer(
            "Batch m",
            "How many points each step looks at. More points give a steadier step.",
            1,
            100,
            slider=lambda _, scale: (1, min(max(scale.n, 2), 100)),
            when=lambda optimiser, _: optimiser.method == "mini-batch",
        ),
    )
    decay: bool = declare(
        True,
        Flag(
            "Shrink steps",
            "Shrinking steps settle on the minimum. Constant ones hover round it for ever.",
            when=lambda optimiser, _: optimiser.random,
        ),
    )
    seed: int = declare(0, SEED)

    @property
    def random(self) -> bool:
        return self.method in ("stochastic", "mini-batch")

    @property
    def descends(self) -> bool:
        return self.random or self.method == "gradient"
