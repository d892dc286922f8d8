import json
from dataclasses import replace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regviz.errors import InputError
from regviz.lessons import markup, outline, scene_words, values
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.draft import Draft, DraftStep
from regviz.lessons.draft_files import load_draft, save_draft
from regviz.lessons.files import checked_file, decoded, load_lesson
from regviz.lessons.schema import MOST_PICTURES, Setup, StepRecord
from regviz.scene import scenes
from regviz.scene.scenes import Scene
from tests.lessons.samples import KEPT

SCENE = scenes.welcome()


def step(title, text="", continues=False):
    return DraftStep(title, text, SCENE, Setup(), continues=continues)


def written(lesson):
    content = checked_file(lesson)
    return msgspec.structs.replace(content, steps=[decoded(raw, StepRecord) for raw in content.steps])


@pytest.mark.parametrize("name", [*catalog(), "version-2.regviz-lesson"])
def test_a_lesson_loses_nothing_by_way_of_a_draft(name, tmp_path):
    lesson = built_in(name) if name in catalog() else load_lesson(KEPT.with_name(name))
    save_draft(Draft.of(lesson), path := tmp_path / "draft.regviz-lesson")
    first, (draft, finished) = json.loads(path.read_bytes()), load_draft(path)
    save_draft(draft, path)
    assert not finished and json.loads(path.read_bytes()) == first and written(draft.lesson()) == written(lesson)


def test_a_version_1_draft_shows_the_same_characters(tmp_path):
    plain = "From $5 to 6$, or 2*3*4.\n- no list\n. . .\nOf {n} points"
    content = json.loads(KEPT.with_name("version-1-saved.regviz-lesson").read_text(encoding="utf-8"))
    forms = {"choice": {"rows": [{"text": plain, "why": plain, "see": "*a*", "correct": True}]}}
    record = dict.fromkeys(("title", "text", "prompt", "hint", "explanation"), plain)
    record |= {"scene": content["steps"][0]["scene"], "solution": None, "setup": {}, "kind": "choice", "forms": forms}
    (path := tmp_path / "old.regviz-lesson").write_text(json.dumps(content | {"draft": True, "steps": [record]}))
    (old,) = load_draft(path)[0].steps
    assert [markup.plain(words) for words in old.all_words] == [plain] * 6 and len(values.quoted(old.text)) == 1
    assert old.title == plain and old.forms["choice"].rows[0]["see"] == "*a*"


def test_only_pictures_in_use_are_saved_and_count_towards_the_limit(tmp_path):
    pictures = {f"picture-{n}": bytes([n]) for n in range(MOST_PICTURES)}
    draft = Draft("T", "", (step("A", "![a](picture-1) ![half](picture-2"),), 1, "![b](picture-30)", pictures)
    save_draft(draft, path := tmp_path / "draft.regviz-lesson")
    assert list(load_draft(path)[0].pictures) == ["picture-1", "picture-2", "picture-30"]
    assert draft.with_picture(b"\x01") == (draft, "picture-1") and len(draft.with_picture(b"new")[0].pictures) == 4
    with pytest.raises(InputError, match="at most"):
        replace(draft, recap=" ".join(f"![a]({name})" for name in pictures)).with_picture(b"new")


@given(st.lists(st.booleans(), max_size=7), st.data())
def test_a_move_keeps_the_cover_and_the_parts_of_a_numbered_step(continuing, data):
    steps = tuple(step(str(at), continues=flag) for at, flag in enumerate([False, *continuing]))
    index, cover = (data.draw(st.integers(0, len(steps) - 1)) for _ in range(2))
    draft = Draft("T", "", steps, cover + 1)
    assert [int(number.split(".")[0]) for number in outline.numbers(steps)] == [
        draft.lesson().number_of(at) for at in range(len(steps))
    ]
    after, at = outline.moved(draft, index, data.draw(st.sampled_from([-1, 1])))
    assert after.steps[at] is steps[index] and after.steps[after.cover - 1] is steps[cover]
    assert not after.steps[0].continues and sorted(s.title for s in after.steps) == [s.title for s in steps]
    if not steps[index].continues:
        assert [s.title for s in after.lesson().parts_of(at)] == [s.title for s in draft.lesson().parts_of(index)]


def test_a_new_step_goes_after_the_parts_and_a_part_takes_over_from_a_removed_step():
    draft = Draft("T", "", (step("A"), step("", "more", True), step("B")), 3)
    longer, at = outline.added(draft, 0, step(""))
    assert (at, longer.cover, outline.numbers(longer.steps)) == (2, 4, ["1", "1.2", "2", "3"])
    shorter = outline.removed(draft, 0)
    assert (shorter.steps[0], shorter.cover) == (step("A", "more"), 2)


def test_the_controls_on_offer_follow_the_set_and_the_scene(monkeypatch):
    monkeypatch.setattr(scene_words, "CONTROLS", scene_words.CONTROLS | set(SCENE.document.coin.params()))
    on_canvas = scene_words.offered_controls(SCENE)
    in_lab = scene_words.offered_controls(Scene(SCENE.document, replace(SCENE.view, stage="coin")))
    assert {"model", "degree", "validation"} <= set(on_canvas) and "k" not in on_canvas
    assert set(in_lab) & set(SCENE.document.coin.params()) and "degree" not in in_lab
