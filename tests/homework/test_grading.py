import csv
import io
import json
import zipfile
from dataclasses import replace
from functools import cache

import msgspec
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regviz
from regviz.errors import InputError
from regviz.homework import uploads
from regviz.homework.api import prepared
from regviz.homework.assignment import assignment_in, load_assignment
from regviz.homework.class_answers import class_answers
from regviz.homework.coursework import Coursework
from regviz.homework.gradebook import graded
from regviz.homework.hand_ins import hand_in_from
from regviz.homework.satchel import Satchel
from regviz.homework.schema import Student
from regviz.lessons.catalog import built_in
from regviz.lessons.checks import NumberWanted
from regviz.lessons.files import save_lesson
from regviz.lessons.lesson import Lesson
from regviz.lessons.schema import Choose, GiveNumber, Option
from regviz.queries.query import Answers
from tests.homework.students import TEXTS, every_kind, expected_marks, hand_in_all, intentions, student, worked

changed = msgspec.structs.replace
ALL_RIGHT = [1] * 9 + [None]


@cache
def assigned(lesson):
    return assignment_in(prepared(lesson, hints=True, own_data=True, omit=(), ask=Answers()).content)


def file_of(name="Ada", number="", *, right=True, saved=1000.0, lesson=None):
    lesson = lesson or every_kind()
    work = worked(assigned(lesson), lesson, 1, [right] * len(lesson.steps), Student(name, number))
    return msgspec.json.encode(changed(work.hand_in(), saved=saved))


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def book_of(content, lesson=None):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return graded(lesson or every_kind(), [uploads.Upload("a", hand_in_from(content, "a"))])


def edited(index, **changes):
    steps = list(every_kind().steps)
    steps[index] = replace(steps[index], question=changed(steps[index].question, **changes))
    return replace(every_kind(), steps=tuple(steps))


@pytest.mark.parametrize("built", [True, False], ids=["one-neighbor", "every kind"])
def test_200_students_get_the_expected_gradebook(built, cli, tmp_path):
    lesson, source = built_in("one-neighbor"), "lesson:one-neighbor"
    if not built:
        save_lesson(lesson := every_kind(), source := tmp_path / "week.regviz-lesson")
    cli("assign", source, path := tmp_path / "a.regviz-assignment", "--own-data")
    folder = hand_in_all(load_assignment(path), lesson, 200, tmp_path / "in")
    assert cli("grade", source, folder, "--out", tmp_path / "g.csv").startswith("200 students")
    with (tmp_path / "g.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    columns = [f"Q{n} {step.title}" for n, step in enumerate(lesson.steps, 1) if step.is_marked]
    assert [row["Name"] for row in rows] == [student(n).name for n in range(200)]
    assert [[int(row[c]) for c in columns] for row in rows] == [expected_marks(lesson, n) for n in range(200)]
    assert [int(row["Total"]) for row in rows] == [sum(expected_marks(lesson, n)) for n in range(200)]
    assert max(file.stat().st_size for file in folder.iterdir()) < 10_000


def test_a_download_with_all_that_students_and_sites_do(tmp_path):
    moodle, blackboard = "Ada L_71_assignsubmission_file_", "Week_1_cd42_attempt_2027-01-04-10-00-00"
    files = {
        f"{moodle}/old.regviz-handin": file_of(right=False, saved=500.0),
        f"{moodle}/new.regviz-handin": file_of(),
        "bobk_LATE_72_9001_Week 1 - Bob-1.regviz-handin": file_of("Bob"),
        f"{blackboard}_mine.zip": zipped({"work/renamed.txt": file_of("Cy"), "__MACOSX/._renamed.txt": "x"}),
        f"{blackboard}.txt": "Name: Cy",
        "Ada M_73_assignsubmission_file_/a.regviz-handin": file_of(right=False),
        ".DS_Store": "x",
        "cut.regviz-handin": file_of("Di")[:900],
        "empty.regviz-handin": "",
        "essay.pdf": "%PDF",
        "broken.zip": "PK",
        "week.regviz-assignment": "{}",
        "other.regviz-handin": file_of("Ed", lesson=built_in("one-neighbor")),
    }
    (path := tmp_path / "download.zip").write_bytes(zipped(files))
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path / "folder")
    for source in (path, tmp_path / "folder"):
        book = regviz.grade(every_kind(), source)
        assert [(row.student.name, row.upload.account, row.total, row.notes) for row in book.rows] == [
            ("Ada", "Ada L (71)", 9, ["Another row has this name."]),
            ("Ada", "Ada M (73)", 0, ["Another row has this name."]),
            ("Bob", "bobk (72)", 9, ["The course site has it as late."]),
            ("Cy", "cd42", 9, []),
        ]
        unreadable = ("cut.regviz-handin", "empty.regviz-handin", "essay.pdf", "broken.zip", "week.regviz-assignment")
        assert {problem.file: problem.kind for problem in book.problems if problem.kind != "check"} == {
            f"{moodle}/old.regviz-handin": "duplicate",
            "other.regviz-handin": "other assignment",
            **dict.fromkeys(unreadable, "unreadable"),
        }


def test_a_mistyped_number_drops_nobody(tmp_path):
    for place, who in enumerate([("Ada", "1"), ("Bob", "1"), ("Ada", "2"), ("ADA ", "2")]):
        (tmp_path / str(place)).write_bytes(file_of(*who))
    assert [tuple(msgspec.structs.astuple(row.student)) for row in regviz.grade(every_kind(), tmp_path).rows] == [
        ("Ada", "1"), ("Ada", "2"), ("Bob", "1")]  # fmt: skip


def test_a_later_hand_in_that_lacks_answers_is_pointed_out(tmp_path):
    (tmp_path / "full").write_bytes(file_of())
    (tmp_path / "blank").write_bytes(file_of(right=None, saved=2000.0))
    (row,) = regviz.grade(every_kind(), tmp_path).rows
    assert (row.total, row.notes) == (0, ["An earlier hand-in has answers that this one lacks: full"])


def test_questions_that_look_alike_keep_their_own_answers(tmp_path):
    lesson = replace(every_kind(), steps=(every_kind().steps[5],) * 2)
    satchel, work = Satchel(tmp_path, "Week 1"), worked(assigned(lesson), lesson, 1, [False, True])
    satchel.keep(work.student, work.replies.values())
    again = Coursework(assigned(lesson), work.student, satchel.replies(work.student))
    assert book_of(msgspec.json.encode(again.hand_in()), lesson).rows[0].marks == [0, 1]


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_UNPACKED_BYTES", 10**5)
    (path := tmp_path / "a.zip").write_bytes(zipped({"a": bytes(10**6)}))
    with pytest.raises(InputError, match="may unpack to at most"):
        regviz.grade(every_kind(), path)
    (tmp_path / "ada").write_bytes(file_of())
    (tmp_path / "big.regviz-handin").write_bytes(file_of() + b" " * 10**7)
    (tmp_path / "deep.zip").write_bytes(zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})}))
    book = regviz.grade(every_kind(), tmp_path)
    assert len(book.rows) == 1
    assert [w in p.words for w, p in zip(("unpack", "10 MB", "inside 3"), book.problems, strict=True)] == [True] * 3


def test_names_and_free_text_stay_text(tmp_path):
    content = json.loads(file_of('=HYPERLINK("x")', "007"))
    content["replies"][9]["response"] = "+1\r\n-2\x00"
    book = book_of(content)
    book.save(tmp_path / "g.xlsx", answers=True)
    book.save(tmp_path / "g.csv")
    cells = list(openpyxl.load_workbook(tmp_path / "g.xlsx").active.rows)[1]
    assert [(cells[i].value, cells[i].data_type) for i in (0, 1, 12, 13)] == [
        ('=HYPERLINK("x")', "s"), ("007", "s"), ("+1\n-2 ", "s"), (9, "n")]  # fmt: skip
    with (tmp_path / "g.csv").open(newline="") as file:
        _, row = csv.reader(file)
    assert [row[i][0] for i in (0, 1, 12)] == ["'"] * 3


def test_an_edited_hand_in_claims_nothing():
    content = json.loads(file_of(right=False))
    content["replies"][0]["passed"] = True
    with pytest.raises(InputError, match="unknown field"):
        book_of(content)
    copied = json.loads(file_of())
    copied["student"]["name"] = "Bob"
    (row,) = book_of(copied).rows
    assert row.marks[8] is None and "not those of this name" in row.notes[0]
    copied["replies"][8]["sample"] = json.loads(file_of("Bob"))["replies"][8]["sample"]
    assert book_of(copied).rows[0].marks[8] == 0


def test_ending_a_fit_by_hand_or_changing_the_truth_earns_nothing():
    for slug, index, changes in (
        ("least-squares", 0, {"hand": None}),
        ("more-data", 1, {"generator": {"settings": {"shape": "sine", "noise": 0}}}),
    ):
        lesson = built_in(slug)
        content = json.loads(msgspec.json.encode(Coursework(assigned(lesson), Student("Ada")).hand_in()))
        content["replies"][index]["scene"] = changes
        assert book_of(content, lesson).rows[0].marks[index] == 0


def test_the_lesson_may_be_mended_after_it_was_assigned():
    file, options = file_of(), every_kind().steps[2].question.options
    assert book_of(file, edited(5, answer=0.5)).rows[0].marks[5] == 0  # a new key
    for lesson in (edited(2, options=options[::-1]), replace(every_kind(), title="Renamed")):
        book = book_of(file, lesson)
        assert book.rows[0].marks == ALL_RIGHT and not book.problems
    book = book_of(file, edited(5, prompt="Which θ is likeliest?"))
    assert book.rows[0].marks == ALL_RIGHT and "Q6 was worded otherwise" in str(book.problems[0])
    book = book_of(file, edited(2, options=tuple(changed(option, text=f"{option.text}!") for option in options)))
    assert book.rows[0].out_of == 8 and "“A wild point”, but the lesson no longer has" in str(book.problems[0])


def test_work_carries_over_to_a_mended_assignment_and_two_windows_keep_each_others(tmp_path):
    satchel, work = Satchel(tmp_path, "Week 1"), worked(assigned(every_kind()), every_kind(), 1, [True] * 10)
    for half in (slice(5), slice(5, 10)):
        satchel.keep(work.student, list(work.replies.values())[half])
    mended = edited(2, options=every_kind().steps[2].question.options[::-1], prompt="Where?")
    again = Coursework(assigned(mended), work.student, satchel.replies(work.student))
    assert book_of(msgspec.json.encode(again.hand_in()), mended).rows[0].marks == ALL_RIGHT


VALUES = st.sampled_from([None, "", "x", 0, -1, 1e99, True, [], [True], ["a"] * 4, {}, {"x": [1], "y": []}, [[1, 1]]])


@settings(max_examples=150)
@given(st.data())
def test_no_damage_stops_the_run(data):
    part = (content := json.loads(file_of()))["replies"]
    while (
        isinstance(
            inner := part[
                key := data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
            ],
            dict | list,
        )
        and inner
        and data.draw(st.integers(0, 5))
    ):
        part = inner
    part[key] = data.draw(VALUES)
    try:
        hand_in = hand_in_from(json.dumps(content).encode(), "a")
    except InputError:
        return
    book = graded(every_kind(), [uploads.Upload("a", hand_in)])
    assert book.rows[0].total >= 8 and all(class_answers(book, index, Answers()).students for index in book.questions)


def test_the_class_view_counts_what_was_given_and_names_nobody(tmp_path):
    lesson = every_kind()
    book = regviz.grade(lesson, hand_in_all(assigned(lesson), lesson, 30, tmp_path))
    for index in book.questions[:-1]:
        page, intended = class_answers(book, index, Answers()), [intentions(lesson, n)[index] for n in range(30)]
        assert (page.answered, page.right) == (30 - intended.count(None), intended.count(True)) and page.mistakes
    choices = class_answers(book, 2, Answers())
    assert [votes.counts[0] for votes in choices.votes if votes.right == 0] == [choices.right]
    assert set(class_answers(book, 9, Answers()).quotes) == set(TEXTS)
    signed = json.loads(file_of("Will Ng", "s123"))
    signed["replies"][9]["response"] = "It will overfit. Will NG, s123"
    assert class_answers(book_of(signed), 9, Answers()).quotes == ("It will overfit. … …, …",)


def test_words_in_place_of_a_number_are_a_mistake_and_the_axis_is_not_centred_on_the_answer():
    index, step = next((i, s) for i, s in enumerate(every_kind().steps) if isinstance(s.question, GiveNumber))
    content = json.loads(file_of())
    content["replies"][index]["response"] = "about five"
    page = class_answers(book_of(content), index, Answers())
    assert page.mistakes == ((1, "typed something that is not a number."),)
    across = page.charts[0][0].figure.x
    assert abs(across.share(Answers()(NumberWanted(step))) - 0.5) > 0.1


def test_an_option_that_is_only_a_picture_can_be_right():
    question = Choose((Option("![](a.png)"), Option("![](b.png)", correct=True)), prompt="Which overfits?")
    step = replace(every_kind().steps[-1], question=question)
    lesson = Lesson("Pictures", (step,))
    row = book_of(file_of(lesson=lesson), lesson).rows[0]
    assert (row.marks, row.answers[0].words) == ([1], "No. 2")
