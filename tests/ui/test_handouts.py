"""Worksheets and their keys."""

import base64
import json
import re
import shutil
import subprocess

import numpy as np
import pytest

import regviz
from regviz.assets import RESOURCES
from regviz.cli import main
from regviz.figures.figure import Chart, Figure, Swatch
from regviz.figures.marks import Curve, Dots
from regviz.figures.monochrome import line_patterns, with_shapes
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.files import load_lesson
from regviz.lessons.spoilers import BLANK
from regviz.lessons.worksheets import PAPERS, Printing, worksheet_of
from regviz.queries.query import Answers
from regviz.ui.files.handout_pdf import leaves_of
from regviz.ui.files.strips import MM, height_of
from tests.ui.filing import answering, typing_path

KEY = Printing(answers=True)
with_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


def sheet_of(slug, printing=None):
    return worksheet_of(built_in(slug), printing or Printing(), Answers())


def curves(step):
    return [m for part in step.parts for p in part.pictures for c in p.charts for m in c.marks if isinstance(m, Curve)]


def words_in(path):
    return subprocess.check_output(["pdftotext", "-enc", "UTF-8", "-layout", path, "-"], encoding="utf-8")


def own_lesson(folder):
    choice = [{"text": "Right option", "correct": True}, {"text": "Wrong option", "why": "SECRET reason"}]
    steps = [
        {
            "title": "<b>*Plain*</b> $5",
            "text": "\n\n".join(f"Paragraph {index} has $x^{{{index}}}$." for index in range(70))
            + "\n\n![icon](a.png)",
            "notes": "SECRET notes",
            "scene": {"example": "cars"},
            "question": {"kind": "number", "prompt": "How far?", "answer": "f 21", "hint": "A nudge"},
        },
        {
            "title": "Then",
            "text": "It was {f 21}, or $\\value{f 21}$, of {n}.",
            "question": {"kind": "text", "prompt": "Why?", "lines": 30, "explanation": "SECRET model"},
        },
        {"title": "Last", "question": {"kind": "choice", "prompt": "Which?", "options": choice}},
    ]
    picture = base64.b64encode((RESOURCES.parent / "docs" / "images" / "window.png").read_bytes()).decode()
    content = {"format": "regviz-lesson", "version": 2, "title": "Mine", "steps": steps, "recap": "SECRET recap"}
    (path := folder / "mine.regviz-lesson").write_text(json.dumps(content | {"pictures": {"a.png": picture}}))
    return path


@pytest.mark.parametrize("slug", catalog())
def test_every_lesson_fits_its_pages_and_only_the_key_has_answers(qapp, slug):
    lesson, answers = built_in(slug), Answers()
    for printing in (Printing(paper="letter"), KEY):
        sheet = worksheet_of(lesson, printing, answers)
        asked = [part.question for step in sheet.steps for part in step.parts if part.question]
        told = [bool(question.answer) or any(verdict for _, verdict in question.rows) for question in asked]
        assert told == [printing.answers] * sum(step.question is not None for step in lesson.steps)
        leaves = leaves_of([sheet], "", printing)
        assert all(height_of(leaf.strips) < (PAPERS[printing.paper][1] - 38) * MM for leaf in leaves)
        assert all(None not in leaf.parts for leaf in leaves)
        for step in sheet.steps:
            assert not any(step.number in leaf.numbers and step.follows & leaf.numbers for leaf in leaves)


def test_a_curve_to_be_drawn_is_in_no_later_plot():
    assert [len(curves(step)) for step in sheet_of("one-neighbor").steps] == [0] * 4
    (staircase,) = curves(sheet_of("one-neighbor", KEY).steps[0])
    assert np.interp([1.2, 2.5, 3.5], staircase.x, staircase.y).tolist() == [1, 2, 4]


def test_later_steps_keep_earlier_answers_back(qapp):
    assert f"they chose {BLANK} neighbours" in sheet_of("choose-a-model").steps[2].parts[0].text
    (refits,) = sheet_of("ridge").steps[4].parts
    assert not refits.pictures and refits.spared == {2}
    table = (sheet := sheet_of("leave-one-out")).steps[3].parts[0].pictures[1].table
    assert [table.cell(row, 2) for row in (1, 2)] == ["?", "?"] and table.bold is None
    assert leaves_of([sheet], "", Printing())[0].warning.startswith("Answer question")
    assert [step.follows for step in sheet_of("logs").steps] == [set(), {1}, {2}]
    assert sheet_of("test-set").steps[1].follows == {1}  # its text names the right option


def test_a_quoted_answer_is_blank_in_text_and_in_maths(tmp_path):
    lesson = load_lesson(own_lesson(tmp_path))
    assert (
        worksheet_of(lesson, Printing(), Answers()).steps[1].parts[0].text
        == rf"It was {BLANK}, or $\text{{?}}$, of 50."
    )
    assert worksheet_of(lesson, KEY, Answers()).steps[0].parts[0].question.answer.startswith("**65**")


def test_what_differs_in_colour_differs_in_form():
    legend = tuple(Swatch(colour, colour, look) for look in ("line", "circle") for colour in ("train", "held"))
    marks = [kind([0, 1], [0, 1], colour) for kind in (Curve, Dots) for colour in ("train", "held")]
    chart = with_shapes(Chart(Figure(legend=legend), marks))
    assert [colour for colour, _ in line_patterns(chart)] == ["held"]
    assert [m.shape for m in chart.marks[2:]] == [s.look for s in chart.figure.legend[2:]] == ["circle", "square"]


@with_poppler
def test_an_independent_reader_finds_all_the_text_once_and_no_secret(qapp, tmp_path):
    lesson, sheet, key = str(own_lesson(tmp_path)), tmp_path / "sheet.pdf", tmp_path / "key.pdf"
    assert main(["handout", lesson, str(sheet)]) == main(["handout", lesson, str(key), "--answers", "--hints"]) == 0
    asked, answered = words_in(sheet), words_in(key)
    assert re.findall(r"Paragraph (\d+)", asked) == list(map(str, range(70))) and "<b>*Plain*</b> $5" in asked
    assert not re.search("SECRET|nudge", asked) and "give or take" not in asked
    assert re.findall(r"SECRET \w+", answered) == ["SECRET model", "SECRET recap"] and "A nudge" in answered


@pytest.mark.parametrize(("paper", "points"), [("A4", (595, 842)), ("letter", (612, 792))])
def test_pages_have_their_size_and_no_bitmap(qapp, tmp_path, paper, points):
    path = tmp_path / "a.pdf"
    assert main(["handout", "lesson:coin", str(path), "--paper", paper]) == 0
    boxes = set(re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", path.read_bytes()))
    assert [tuple(round(float(side)) for side in box) for box in boxes] == [points]
    assert b"/Subtype /Image" not in path.read_bytes()


@pytest.mark.parametrize(
    ("lesson", "out", "fault"),
    [
        ("lesson:none", "a.pdf", "no lesson 'none'"),
        ("lesson:coin", "a.png", "saved as .pdf"),
        ("gone", "a.pdf", "gone"),
    ],
)
def test_bad_input_is_refused(qapp, tmp_path, capsys, lesson, out, fault):
    assert main(["handout", lesson, str(tmp_path / out)]) == 2
    assert fault in capsys.readouterr().err and not (tmp_path / out).exists()


@with_poppler
def test_a_script_prints_a_playlist(tmp_path):
    content = {"format": "regviz-playlist", "version": 1, "title": "Week one", "lessons": ["coin", "logs"]}
    (playlist := tmp_path / "week.regviz-lesson").write_text(json.dumps(content))
    regviz.handout(playlist, tmp_path / "a.pdf", answers=True)
    words = words_in(tmp_path / "a.pdf")
    assert words.count("Week one · Answer key") == 2 and words.index("A bent coin") < words.index("Brains and bodies")


@with_poppler
def test_the_window_prints_the_open_lesson_and_then_its_key(launch, tmp_path):
    app = launch()
    app.window.school.classroom.open_built_in("coin")
    app.settle()

    def save_both(dialog):
        app.push(dialog.worksheet)
        app.push(dialog.key)
        dialog.reject()

    with answering(app, save_both, typing_path(tmp_path / "sheet"), typing_path(tmp_path / "key")):
        app.run("export-handout")
    assert ["The curve peaks at 0.7" in words_in(tmp_path / f"{name}.pdf") for name in ("sheet", "key")] == [
        False,
        True,
    ]
