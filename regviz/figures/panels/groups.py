"""The pooled fit and each group's, side by side in a table."""

from regviz import text
from regviz.figures.charts import HIDDEN_FIT, saying
from regviz.figures.figure import Picture, Tabulation
from regviz.figures.looks import level_colour
from regviz.queries.groups import GroupResult, GroupResults
from regviz.queries.results import Results
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ()
_MOST_TERMS = 3


def wants(state: State) -> list[GroupResults]:
    document = state.document
    return [GroupResults(state.model, document.points, document.score)] if document.data.groups else []


def picture(state: State, results: Results) -> Picture:
    if state.document.data.groups is None:
        return saying("Colour a table’s points by a column, and each level gets a fit of its own here.")
    if (found := results.value(GroupResults)) is None or not state.shows_fit:
        return saying(results.refusal() or ("Fitting each group…" if state.shows_fit else HIDDEN_FIT))
    groups = results.query(GroupResults).points.sample.groups
    assert groups is not None
    names, pooled = ("All together", *groups.levels), found[0].report
    terms = pooled.names if pooled and pooled.values is not None and len(pooled.names) <= _MOST_TERMS else ()
    headings = ["Slope" if terms == ("Intercept", term) else term for term in terms]

    def cell(row: int, column: int) -> str:
        own = found[row]
        numbers = (*(_coefficient(own, term) for term in terms), own.held_out)
        return (names[row], f"{own.n:,}", *("–" if n != n else text.rounded(n) for n in numbers))[column]

    def exact(row: int, column: int) -> float | None:
        own = found[row]
        return (None, own.n, *(_coefficient(own, term) for term in terms), own.held_out)[column]

    table = Tabulation(
        (groups.name, "n", *headings, "CV"),
        len(found),
        cell,
        colour=lambda row, column: None if column else level_colour(row - 1) if row else "accent",
        tip=lambda row: f"Training {state.document.score.name} {text.number(found[row].training)}. {found[row].note}",
        exact=exact,
    )
    return Picture(table=table, caption="Each score is of its own rows, so they do not rank the fits.")


def _coefficient(result: GroupResult, term: str) -> float:
    report = result.report
    if report is None or report.values is None or term not in report.names:
        return float("nan")
    return float(report.values[report.names.index(term)])
