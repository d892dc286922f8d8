"""F tests that the window makes unasked: of each category as a whole, and between the rows of a comparison."""

from dataclasses import dataclass, replace

from regviz.data.naming import title
from regviz.errors import InputError
from regviz.models.inference.nesting import FTest
from regviz.models.inference.summary import summarised
from regviz.models.inference.wording import wrapped
from regviz.queries.fits import Fitted, OnData
from regviz.queries.inference import NestingTested
from regviz.queries.query import Ask, Query
from regviz.scene.document import Candidate, Document
from regviz.scene.points import Points
from regviz.work import steps


@dataclass(frozen=True)
class CategoriesTested(Query[dict[str, FTest]]):
    """By name, each category that has several coefficients, against the fit without it."""

    row: Candidate
    points: Points

    @classmethod
    def of(cls, document: Document) -> "CategoriesTested":
        return cls(Candidate(document.model_name, document.model), document.points)

    def run(self, ask: Ask) -> dict[str, FTest]:
        points, found = self.points, dict[str, FTest]()
        if points.sample.indicators < 2 or (whole := ask(Fitted(self.row.model, points.sample)).inference).f_df is None:
            return found
        inputs = points.roles.inputs
        for term in steps([term for term in inputs if (points.usage.variable(term).levels or ())[2:]]):
            if rest := tuple(other for other in inputs if other != term):
                test = _tested(ask, NestingTested((self.row, replace(self.row, inputs=rest)), (0, 1), points))
            else:
                test = FTest("", whole.f, whole.f_df, whole.residual_df, whole.f_log_p, 0)
            if not test.why_not and test.df != 1:
                found[points.usage.variable(term).name] = test
        return found


@dataclass(frozen=True)
class SummaryWritten(OnData, Query[str]):
    categories: CategoriesTested

    def run(self, ask: Ask) -> str:
        self.require_points()
        tests = (wrapped(f"{name} as a whole: {test}", "  ") for name, test in ask(self.categories).items())
        return str(summarised(self.fit(ask), blocks=["\n".join(tests)]))


@dataclass(frozen=True)
class RowsTested(Query[dict[int, FTest]]):
    """Each other row of a comparison against one. In each test that one is the first fit."""

    batch = True
    rows: tuple[Candidate, ...]
    against: int
    points: Points

    @classmethod
    def of(cls, document: Document) -> "RowsTested":
        """Against the current model's row, or else the last."""
        rows = document.compared
        current = (index for index, row in enumerate(rows) if document.is_current(row))
        return cls(rows, next(current, len(rows) - 1), document.points)

    def run(self, ask: Ask) -> dict[int, FTest]:
        others = [index for index in range(len(self.rows)) if index != self.against]
        return {i: _tested(ask, NestingTested(self.rows, (self.against, i), self.points)) for i in steps(others)}


def added_inputs(points: Points, small: Candidate, large: Candidate) -> list[str]:
    """What the larger row adds, where inputs are all that it adds."""
    fewer, more = (row.inputs or points.roles.inputs for row in (small, large))
    if small.model != large.model or not set(fewer) <= set(more):
        return []
    return [title(points.frame.names, term) for term in more if term not in fewer]


def _tested(ask: Ask, query: NestingTested) -> FTest:
    try:
        return ask(query)
    except InputError as error:
        return FTest(f"There is no F test. {error}")
