"""Derivatives against differences, and an expression written as Python and as LaTeX."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regviz import Nonlinear
from regviz.expressions.graph import Graph
from regviz.expressions.writing import in_latex, in_python
from regviz.models.typed.reading import tree_of
from regviz.typesetting import typesetter

FORMULAS = (
    "exp(-a*x)/(a + x)",
    "log(a*x) + ln(a) + log10(a + x)*log2(a)",
    "sqrt(a*x)*abs(x - a)",
    "sin(a*x)*cos(a) + tan(a/9) - atan(a*x)*tanh(a)",
    "x^a + a^x - (a*x)^2 + -a^2 + 2^-a",
    "min(a*x, 2, x^2)*max(a, x)",
    "a*(x > 1 and not x > 2 or x == 0.5) - (a - (x - a))",
)


@pytest.mark.parametrize("formula", FORMULAS)
def test_values_and_derivatives(formula):
    tree, graph, x = Nonlinear(formula).curve(1).tree, Graph(2), np.array([0.5, 1.7, 2.9])
    slope = graph.derivative(node := graph.of(tree), 0)
    value, first, second = graph.program([node, slope, graph.derivative(slope, 0)])([np.float64(1.3), x])
    below, at, above = (
        eval(in_python(tree, "ax".__getitem__), {"np": np, "a": 1.3 + h, "x": x}) for h in (-1e-4, 0, 1e-4)
    )
    assert_allclose(value, at, rtol=1e-13)
    assert_allclose(first, (above - below) / 2e-4, rtol=1e-6)
    assert_allclose(second, (above - 2 * at + below) / 1e-8, atol=1e-5)


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("y = a*exp(-k*x) + c", r"a \, e^{-k \, x} + c"),
        ("(b1 + x)/tau^2", r"\frac{b_{1} + x}{\tau ^{2}}"),
        ("a - (b - 2*3)", r"a - (b - 2 \cdot 3)"),
        ("[a}\\b$]", r"\text{a  b}"),
    ],
)
def test_latex(formula, latex):
    assert in_latex(tree_of(formula)) == latex
    with typesetter(16) as ziamath:
        assert "<svg" in ziamath.Latex(latex).svg()


def test_t_is_the_input_only_where_nothing_else_is():
    x = np.linspace(0, 5, 12)
    assert Nonlinear("V*exp(-t/tau)").fit(x, 3 * np.exp(-x / 2)).coefficients == pytest.approx([2, 3])
    assert Nonlinear("V*exp(-x/t)").fit(x, 3 * np.exp(-x / 2)).coefficients == pytest.approx([2, 3])


def test_a_number_times_a_fraction_is_no_mixed_number():
    assert in_latex(tree_of("2*(1/3)")) == r"2 \cdot \frac{1}{3}"


def test_a_zero_keeps_its_sign_whatever_else_the_graph_holds():
    graph = Graph(2)
    node = graph.of(Nonlinear("atan(a/max(x, 0))").curve(1).tree)
    graph.call("negative", graph.constant(0.0))
    with np.errstate(divide="ignore"):
        assert graph.program([node])([1.0, -1.0]) == [np.pi / 2]
