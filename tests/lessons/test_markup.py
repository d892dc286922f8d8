import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.lessons import latex, markup, values
from regviz.models.basis import Linear
from regviz.queries.query import Answers
from regviz.scene import scenes
from regviz.validation.splits import LeaveOneOut

LINE = values.Snapshot(scenes.of_points(Sample.of([0.0, 1, 2, 5], [1.0, 0, -1, -4]), Linear(), LeaveOneOut()))
ASK = Answers()


def filled(text):
    return ASK(values.Filled(text, LINE))


def spans(text):
    return [(span.kind, span.text) for block in markup.blocks(text) for span in block.spans]


def test_emphasis_code_maths_and_pictures():
    first, formula, picture = markup.blocks("**a** *b* `*c*` $x_1 * y_1$\nd $$\n1\n- 2\n$$\n\n![A *line*](fit.png)")
    assert [(s.text, s.bold, s.italic) for s in first.spans[:3:2]] == [("a", True, False), ("b", False, True)]
    assert [(s.kind, s.text) for s in first.spans[4::2]] == [("code", "*c*"), ("maths", "x_1 * y_1")]
    assert first.spans[-1].text == "\nd"
    assert formula.spans == (markup.MarkupSpan("display", "1 - 2"),) and not formula.parted
    assert picture.spans == (markup.MarkupSpan("picture", "A line", name="fit.png"),) and picture.parted


@pytest.mark.parametrize(
    "text",
    ["$5 and $10", "$5-$10", "<b>x</b> <img src='a.png'>", "[a](b.md)", "# a", "> a", "a_1 _b_", "2 * 3 * 4", "a\n==="],
)
def test_the_rest_is_plain_text(text):
    assert spans(text) == [("text", text)]
    markup.check(text, ())


def test_lists_nest_and_end_at_a_line_that_is_not_indented():
    found = markup.blocks("Steps:\n1. a\n   more\n   - b\n1. c\nDone")
    assert [(b.depth, b.markers) for b in found] == [(0, ()), (1, ("1.",)), (2, ("•",)), (1, ("2.",)), (0, ())]


def test_pauses_reveal_a_line_at_a_time_and_numbering_carries_on():
    text = "Why?\n. . .\n1. a\n. . .\n\n. . .\n1. b\n. . .\n"
    assert markup.pauses(text) == 2 and markup.pauses("a . . .\n. . . b") == 0
    shown = [markup.plain(markup.up_to(text, pause)) for pause in range(4)]
    assert shown == ["Why?", "Why?\n1. a", "Why?\n1. a\n\n2. b", "Why?\n1. a\n\n2. b"]
    assert markup.PAUSE not in markup.up_to(text, 9)


PIECES = [
    *"*_$\\`^-+.)(![]&#;<> \t\r\n\n1aθ}",
    "**",
    "$$",
    ". . .",
    "1. ",
    "\n\n",
    "&amp;",
    "&#42;",
    "\\sum",
    "![a](b)",
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from([*PIECES, "{n}", "{n}", "{weight 1}", "{2}"]), max_size=12).map("".join))
def test_escaped_text_shows_and_quotes_as_plain_text_did(words):
    text = markup.escaped(words)
    markup.check(text, ())
    assert markup.pauses(text) == 0
    for shown, n, slope in ((text, "{n}", "{weight 1}"), (filled(text), "4", "−1"), (values.unfilled(text), "…", "…")):
        assert markup.plain(shown) == words.replace("{n}", n).replace("{weight 1}", slope)
        assert not any(block.depth for block in markup.blocks(shown))
        assert all(s == markup.MarkupSpan("text", s.text) for block in markup.blocks(shown) for s in block.spans)


@given(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"])))
def test_any_characters_survive_escaping(words):
    assert markup.plain(markup.escaped(words)) == words


def test_only_what_must_be_is_escaped():
    for words in ("It costs $5 and $10.", "2 * 3 = 6. a_1 & b^2 (see 1)\n\n-1 is {n}", "R&D \\ x*"):
        assert markup.escaped(words) == words
    assert markup.escaped("1. In 1970. *a* x^{n}") == r"1\. In 1970. \*a\* x\^{n}"


def test_braces_in_maths_are_latex():
    text = r"{n}: $\sum_{i=1}^{n} \frac{a}{n} = \value{n}^\value{f 2}$ $${n}$$ `{n}` \{n} x^{n} (y)_{n} \frac{n}{n}"
    assert [quote.name for quote in values.quoted(text)] == ["n", "n", "f"]
    assert filled(text) == "4" + text[3:].replace(r"\value{n}^\value{f 2}", "{4}^{-1}")
    assert values.unfilled(r"{n} $\value{n}$") == r"… ${\ldots}$"
    with pytest.raises(InputError, match="no value named 'nn'"):
        values.quoted(r"$\value{nn}$")


def test_a_filled_number_does_not_change_the_markup_round_it():
    assert spans(filled("{n}$x${n}")) == [("text", "4"), ("maths", "x"), ("text", "4")]
    assert spans(filled("{n}. That many.")) == [("text", "4. That many.")]


@pytest.mark.parametrize(
    ("value", "words", "maths"),
    [
        (62831853.07, "6.28 × 10⁷", r"6.28 \times 10^{7}"),
        (-1.2345e-7, "−1.23 × 10⁻⁷", r"-1.23 \times 10^{-7}"),
        (12345, "12,345", "12{,}345"),
        (1234567, "1,234,567", "1{,}234{,}567"),
        (12345.6, "12,300", "12{,}300"),
        (999.7, "1000", "1000"),
        (0.0012345, "0.00123", "0.00123"),
        (-0.0, "0", "0"),
        (-math.inf, "−∞", r"-\infty"),
        (math.nan, "undefined", r"\text{undefined}"),
    ],
)
def test_how_numbers_are_quoted(value, words, maths, monkeypatch):
    monkeypatch.setattr(values.Quote, "of", lambda *_: value)
    text = Answers()(values.Filled(r"{n} $\value{n}$", LINE))
    assert text == f"{words} ${{{maths}}}$"
    markup.check(text, ())


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("![a](b)", "no picture named 'b'"),
        ("![a](../fit.png)", "no picture named '../fit.png'"),
        ("![a](my fit)", "no space in its name"),
        (r"\sum_{i=1}^{n}", r"\sum is LaTeX"),
        ("x^{n}", "^{ is LaTeX"),
        (r"$ \theta $", "no space just inside"),
        ("$$x\n\ny$$", "must close"),
        ("$$x\n. . .\n+y$$", "middle of a formula"),
        (r"$\thetta$", r"unknown command, \thetta"),
        (r"$\def\a{\a\a}\a$", r"unknown command, \def"),
        (r"$\hspace{999999em}$", "unknown command"),
        (r"$\frac{a}{b$", "lacks a closing }"),
        ("$a}$", "closes nothing"),
        (r"$\left( a$", r"lacks a closing \right"),
        (r"$\frac{a}$", r"lacks something after \frac"),
        ("$x^$", "lacks something after ^"),
        ("$x^2^3$", "cannot be typeset"),
        ("$80% x$", "bare %"),
        (r"$a \\ b$", "outside a matrix"),
        (r"$\begin{tikz}\end{tikz}$", "unknown environment"),
        (r"$\text{\theta}$", r"inside \text"),
        ("$x 字$", "font lacks: 字"),
        ("$" + "x" * 601 + "$", "longer than 600"),
        ("$" + "{" * 9 + "x" + "}" * 9 + "$", "more than 8 deep"),
        ("$" + r"\sqrt" * 50 + " x$", "needs braces"),
        ("$" + r"\left(" * 7 + "x" * 99 + r"\right)" * 7 + "$", "too much inside brackets"),
        ("$x$ " * 101, "at most 100 formulas"),
        ("a\n. . .\n" * 52, "at most 50 pauses"),
    ],
    ids=lambda text: text[:24],
)
def test_faults_are_named(text, fault):
    with pytest.raises(InputError, match=re.escape(fault)):
        markup.check(text, {"fit.png"})


def test_a_derivation_passes():
    markup.check(
        r"""$\hat\theta = (X^\top X + \lambda I)^{-1} X^\top y$, $\nabla \lVert y - X\weight \rVert^2 = \value{sse}$
        $$\ln L \propto \prod_i \frac{\bar x}{\sqrt[3]{n}} \Rightarrow \sum_{i=1}^{n} \text{if a < b & 5%}$$
        $$\begin{bmatrix} 1 & x_1 \\ \vdots & \vdots \end{bmatrix} \left( \arg\min_\theta \right.$$ ![a](fit.png)""",
        {"fit.png"},
    )


def test_maths_is_spoken_in_ordinary_characters():
    assert markup.plain(r"**So** $\frac{1}{2n} X^\top X \Lambda \weight_{j}$") == "So 1/2n Xᵀ X Λ θ_j"


def test_a_sum_in_a_line_is_smaller_than_one_displayed():
    assert latex.typeset(r"\sum_i x", False).ascent < latex.typeset(r"\sum_i x", True).ascent
