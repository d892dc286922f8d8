"""The formulas that every basis model shares."""

from regviz.models.capabilities import Formula
from regviz.models.loss import SQUARED, Loss
from regviz.models.penalty import Penalty
from regviz.notation import WEIGHT


def weighted_sum(intercept: bool, term: str = r"\sum_j \weight_j \phi_j(x)", caption: str = "") -> Formula:
    return Formula("Definition", f"f(x) = {'b + ' if intercept else ''}{term}", caption)


def z_scores(centred: bool) -> Formula:
    if centred:
        caption = "m is the input's mean and s its population standard deviation. z takes the place of x."
        return Formula("Standardizing", r"z = \frac{x - m}{s}", caption)
    caption = "s is the input's population standard deviation. Without an intercept x is not centred."
    return Formula("Standardizing", r"z = \frac{x}{s}", caption)


def fitting(loss: Loss, penalty: Penalty, intercept: bool) -> tuple[Formula, ...]:
    """The objective and how its minimum is found."""
    if loss != SQUARED:
        total, caption = r"\sum_i L(y_i - f(x_i))", "There is no closed form: a search finds the exact minimum."
        objective = Formula("Objective", f"{total} + {_price(penalty)}" if penalty.strength else total, caption)
        return objective, loss.formula, _DESIGN
    errors = r"\sum_i (y_i - f(x_i))^2"
    if not penalty.strength:
        ones = Formula("Column of ones", r"\Phi_i = (1, \phi_1(x_i), \ldots, \phi_p(x_i))", _ONES)
        return (
            Formula("Objective", rf"\mathrm{{SSE}} = {errors}", "The weights make this as small as it can be."),
            Formula("Solution", r"\weight = (\Phi^\top \Phi)^{-1} \Phi^\top y", _NO_INVERSE),
            ones if intercept else _DESIGN,
        )
    priced, summed = rf"\mathrm{{SSE}} + {_price(penalty)}", "SSE is the sum of squared errors, not their mean."
    if not penalty.l1_ratio:
        objective = Formula("Objective", priced, summed)
        solution = Formula("Solution", r"\weight = (\Phi^\top \Phi + \lambda I)^{-1} \Phi^\top y")
    elif penalty.l1_ratio == 1:
        objective = Formula("Objective", priced, summed)
        solution = Formula("Solution", r"\weight_j = 0 \ \text{if}\ 2|\phi_j^\top r| < \lambda", _SEARCHED)
    else:
        objective = Formula("Objective", priced, f"α is the lasso's share of the penalty. {summed}")
        solution = Formula("Solution", r"\weight_j = 0 \ \text{if}\ 2|\phi_j^\top r| < \lambda \alpha", _SEARCHED)
    return objective, solution, _DESIGN, *([_CENTRING] if intercept else [])


def _price(penalty: Penalty) -> str:
    lasso, ridge = r"\|\weight\|_1", r"\|\weight\|_2^2"
    return "\\lambda " + {0.0: ridge, 1.0: lasso}.get(penalty.l1_ratio, rf"(\alpha {lasso} + (1 - \alpha) {ridge})")


_ONES = f"Row i of Φ belongs to point i. The leading 1 makes the intercept b the first entry of {WEIGHT}."
_NO_INVERSE = "Where there is no inverse, the limit of ridge as λ → 0."
_SEARCHED = "r holds the residuals. There is no closed form: a search finds the weights that are not zero."
_DESIGN = Formula("Design matrix", r"\Phi_{ij} = \phi_j(x_i)", "A row per point and a column per function.")
_CENTRING = Formula(
    "Centring",
    r"b = \bar{y} - \bar{x}^\top \weight",
    "The intercept is not penalised: y and Φ's columns are centred first. x̄ holds the columns' means.",
)
