"""What the three models say of a tree."""

from regviz.models.capabilities import Formula

SPLIT = Formula(
    "Each split",
    r"\mathrm{gain} = \mathrm{SSE} - \mathrm{SSE}_{\mathrm{left}} - \mathrm{SSE}_{\mathrm{right}}",
    "A node takes the split with the most gain, midway between neighbouring values. Ties go to the first input, "
    "then the lowest threshold. A point at a threshold goes left.",
)


def titled(name: str, *settings: str, leaf: int, usual_leaf: int) -> str:
    leaves = "" if leaf == usual_leaf else f"leaves of {leaf:,} or more"
    return ", ".join(filter(None, (name, *settings, leaves)))
