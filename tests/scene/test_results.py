from dataclasses import dataclass

from regviz.errors import InputError
from regviz.queries.query import Answer, Answers, Query
from regviz.queries.results import Results, in_slots


@dataclass(frozen=True)
class Root(Query):
    of: int

    def run(self, ask):
        if self.of < 0:
            raise InputError(f"{self.of} has no root.")
        return self.of**0.5


@dataclass(frozen=True)
class Double(Query):
    of: int

    def run(self, ask):
        return 2 * self.of


def test_answers_are_found_by_their_kind_and_their_place_among_that_kind():
    results = Results.of([Root(9), Double(1), Root(16)], Answers())
    assert [results.value(Root), results.value(Root, 1), results.value(Root, 2)] == [3, 4, None]
    assert (results.value(Double), results.query(Root), results.query(Root, 1)) == (2, Root(9), Root(16))
    assert results.fresh() and results.refusal() is None


def test_the_first_refusal_speaks_for_its_kind_and_for_all():
    results = Results.of([Double(1), Root(4), Root(-1), Root(-2)], Answers())
    assert results.refusal() == results.refusal(Root) == "-1 has no root." and results.refusal(Double) is None


def test_an_earlier_answer_stands_in_and_says_what_it_was_for():
    answers = {(Root, 0): Answer(Root(4), 2), (Double, 0): Answer(Double(1), 2)}
    results = Results(in_slots([Root(9), Double(1)]), answers)
    assert (results.value(Root), results.query(Root)) == (2, Root(4))
    assert (results.fresh(), results.fresh(Root), results.fresh(Double)) == (False, False, True)
    waiting = Results(in_slots([Root(9)]), {})
    assert (waiting.value(Root), waiting.refusal(), waiting.fresh()) == (None, None, False)
