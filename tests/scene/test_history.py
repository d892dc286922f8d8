import numpy as np

from regviz.data.sample import Sample
from regviz.queries.fits import Fitted, Trained
from regviz.queries.query import Answers
from regviz.scene import edits, scenes
from regviz.scene.history import History, Moment

MB = 2**20


def megabyte_of_points(seed):
    return Sample.of(*np.random.default_rng(seed).random((2, MB // 16)))


def depth(history, scene):
    return sum(1 for _ in iter(lambda: history.undo(Moment("", scene.document, None)), None))


def test_history_is_bounded_in_bytes_and_counts_shared_arrays_once():
    scene = scenes.of_points(megabyte_of_points(0), None, None)
    settings, moves, document = History(5 * MB), History(5 * MB), scene.document
    for index in range(20):
        settings.record(Moment("Set", edits.set_parameter(scene.document, "penalty", index), None))
        document = edits.move_points(document, document.data.ids[:1], np.array([[index, 0.0]]))
        moves.record(Moment("Move", document, None))
    assert depth(settings, scene) == 20
    assert depth(moves, scene) == 6  # each copies only x: y has the same value every time


def test_answers_are_reused_and_old_ones_make_way():
    answers, model = Answers(most_bytes=20 * MB), scenes.welcome().document.model
    queries = [Trained(model, megabyte_of_points(seed)) for seed in range(40)]
    for query in queries:
        answers(query)
    assert answers(Fitted(model, queries[-1].data)) is answers(Fitted(model, queries[-1].data))
    assert answers.known(queries[-1]) and not answers.known(queries[0])
