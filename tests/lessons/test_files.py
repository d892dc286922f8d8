import copy
import json
import random
import sys
from dataclasses import replace

import pytest

from regviz.assets import MANUAL
from regviz.errors import InputError
from regviz.lessons import files
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.checks import rehearse
from regviz.lessons.files import load_lesson, patched, save_lesson
from regviz.lessons.schema import Choose, GiveNumber, PlacePoints, Reach, Setup, SketchFit, Sort
from regviz.queries.query import Answers
from regviz.scene import scenes
from regviz.scene.files import save_scene
from tests.lessons.samples import KEPT, kept_content, loaded


def essence(scene):
    if scene is None:
        return None
    document = scene.document
    points = document.data.x.tolist(), document.data.y.tolist(), document.partition.labels.tolist()
    pins = [(pin.model, pin.data.y.tolist()) for pin in document.pins]
    labs = document.coin, document.gaussian, document.optimiser
    return points, pins, labs, document.model, document.scheme, document.compared, document.hand, scene.view


def test_a_version_1_file_still_opens():
    lesson = load_lesson(KEPT)
    assert [type(step.question) for step in lesson.steps] == [SketchFit, PlacePoints, Reach, GiveNumber, Choose, Sort]
    assert lesson.steps[2].setup == Setup("probe", False, 2, 1, ("k",), "none")
    assert [step.scene.document.model.k for step in lesson.steps[:4]] == [1, 1, 1, 3]
    assert lesson.steps[2].solution.document.model.k == 3
    assert lesson.steps[4].setup == Setup() and lesson.steps[5].scene.document.data.n == 12
    rehearse(lesson, Answers())


@pytest.mark.parametrize("slug", catalog())
def test_a_saved_lesson_reads_back_the_same(slug, tmp_path):
    lesson = built_in(slug)
    save_lesson(lesson, tmp_path / "copy.regviz-lesson")
    again = load_lesson(tmp_path / "copy.regviz-lesson")
    assert (again.title, again.summary, again.cover) == (lesson.title, lesson.summary, lesson.cover)
    for one, other in zip(lesson.steps, again.steps, strict=True):
        assert (one.title, one.text, one.setup, one.question) == (other.title, other.text, other.setup, other.question)
        assert essence(one.scene) == essence(other.scene) and essence(one.solution) == essence(other.solution)


def test_changes_merge_as_rfc_7386_says():
    before = {"a": "b", "c": {"d": "e", "f": "g"}, "list": [1, 2]}
    assert patched(before, {"a": "z", "c": {"f": None}, "list": [3]}) == {"a": "z", "c": {"d": "e"}, "list": [3]}
    assert patched({"a": 1}, {"a": {"b": {"c": None}}}) == {"a": {"b": {}}}
    assert before["c"] == {"d": "e", "f": "g"}


@pytest.mark.parametrize(
    ("index", "fault", "words"),
    [
        (0, {"scene": {"model": "magic"}}, "no model 'magic'"),
        (0, {"text": "{nonsense}"}, "no value named 'nonsense'"),
        (0, {"text": "{f}"}, "f 2.5"),
        (0, {"scene": {"columns": None}}, "no points"),
        (0, {"setup": {"controls": ["volume"]}}, "no control 'volume'"),
        (0, {"setup": {"tool": "hammer"}}, "hammer"),
        (1, {"question": {"kind": "python"}}, "python"),
        (1, {"question": {"points": []}}, "at least one point"),
        (1, {"run": "print(1)"}, "unknown field `run`"),
        (2, {"solution": None}, "needs a solution"),
        (2, {"question": {"conditions": [{"value": "n"}]}}, "needs a limit"),
        (2, {"question": {"conditions": [{"value": "n", "at_least": 2, "at_most": 1}]}}, "crossed"),
        (3, {"changes": {"models": {"knn": {"k": 0}}}}, "k must be"),
        (3, {"question": {"answer": "__import__('os')"}}, "no value named"),
        (4, {"question": {"several": False}}, "only one may be chosen"),
        (4, {"question": {"options": [{"text": "a"}, {"text": "b"}]}}, "marked as correct"),
        (4, {"question": {"options": [{"text": "a", "correct": True, "see": "Lost"}, {"text": "b"}]}}, "“Lost”"),
        (5, {"question": {"prompt": " "}}, "needs a prompt"),
        (5, {"question": {"examples": [{"text": "a", "group": "b"}]}}, "two groups"),
    ],
)
def test_a_fault_names_its_step(index, fault, words, tmp_path):
    content = kept_content()
    content["steps"][index] = patched(content["steps"][index], fault)
    with pytest.raises(InputError) as raised:
        loaded(content, tmp_path)
    assert f"Step {index + 1} (“{content['steps'][index]['title']}”)" in str(raised.value)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"version": 99}, "newer regviz"),
        ({"steps": []}, "one step"),
        ({"cover": 7}, "cover"),
        ({"steps": [3]}, "Step 1"),
    ],
)
def test_faults_of_the_whole_file(fault, words, tmp_path):
    with pytest.raises(InputError, match=words):
        loaded(kept_content() | fault, tmp_path)


def test_a_scene_is_not_a_lesson(tmp_path):
    save_scene(scenes.welcome(), tmp_path / "scene.regviz-lesson")
    with pytest.raises(InputError, match="not a regviz lesson"):
        load_lesson(tmp_path / "scene.regviz-lesson")


def test_a_small_file_cannot_ask_for_endless_points(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_POINTS", 1000)
    steps = [{"title": "a", "scene": {"generator": {"settings": {"n": 400}}}}, *[{"title": "b"}] * 100]
    with pytest.raises(InputError, match=r"Step 3 .* 1,000 points"):
        loaded(kept_content() | {"steps": steps}, tmp_path)


def test_a_faulty_lesson_is_not_written(tmp_path):
    lesson = load_lesson(KEPT)
    with pytest.raises(InputError, match="Step 1"):
        save_lesson(replace(lesson, steps=(replace(lesson.steps[0], text="x" * 6000),), cover=1), tmp_path / "out")
    assert not (tmp_path / "out").exists()


ODD = [None, True, -1, 0, 2, 0.5, 1e99, -1e308, 10**30, "", "{f 1}", "{weight 9}", "é\x00", [], [[]], {}, {"a": {}}]


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_open_or_are_refused_in_words(seed, tmp_path):
    chance, outcomes, path = random.Random(seed), set(), tmp_path / "fuzzed.regviz-lesson"
    for _ in range(150):
        content = kept_content()
        for _ in range(chance.randint(1, 2)):
            holder, key = chance.choice(list(places_in(content)))
            if chance.random() < 0.3:
                del holder[key]
            else:
                holder[key] = copy.deepcopy(chance.choice(ODD))
        encoded = bytearray(json.dumps(content).encode())
        if chance.random() < 0.2:
            encoded[chance.randrange(len(encoded))] = chance.randrange(256)
        path.write_bytes(encoded)
        try:
            rehearse(load_lesson(path), Answers())
            outcomes.add("opened")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"opened", "refused"}


@pytest.mark.parametrize("depth", [50, 100_000])
def test_deep_nesting_is_refused(depth, tmp_path):
    nested = '{"a":' * depth + "1" + "}" * depth
    path = tmp_path / "deep.regviz-lesson"
    path.write_text(
        f'{{"format":"regviz-lesson","version":1,"title":"t","steps":[{{"title":"a","changes":{nested}}}]}}'
    )
    with pytest.raises(InputError, match="nested" if sys.version_info < (3, 14) else "damaged"):
        load_lesson(path)


def test_the_manuals_example_is_a_working_lesson(tmp_path):
    example = (MANUAL / "writing.md").read_text(encoding="utf-8").split("```json")[1].split("```")[0]
    lesson = loaded(json.loads(example), tmp_path)
    rehearse(lesson, Answers())
    assert len(lesson.steps) == 2
