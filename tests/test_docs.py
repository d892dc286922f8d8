"""The documented examples run, and the pages hold together."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from regviz.cli import main
from regviz.data.examples import EXAMPLES
from regviz.models.catalog import CATALOG
from regviz.scene import scenes
from regviz.scene.files import load_scene
from regviz.scene.panels import PANELS, WORKSPACES
from regviz.ui.commands.features import features
from regviz.ui.manual import PAGES, Manual

ROOT = Path(__file__).resolve().parents[1]
DOCUMENTS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language, words=""):
    pages = [page for page in DOCUMENTS if any(words in block for block in examples(page, language))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def workshop(qapp, home, monkeypatch):
    shutil.copytree(ROOT / "resources" / "examples", home / "resources" / "examples")
    (home / "sales.csv").write_text("Date,Sales\n01/02/2024,5\n02/03/2024,7\n")
    monkeypatch.chdir(home)
    return home


@pages_with("python")
def test_python_examples_run(page, workshop, capsys):
    exec("\n".join(examples(page, "python")), {})
    assert "nan" not in (printed := capsys.readouterr().out) and printed


@pages_with("sh", "regviz fit")
def test_commands_succeed(page, workshop):
    lines = [line for block in examples(page, "sh") for line in block.splitlines() if line.startswith("regviz ")]
    assert [main(shlex.split(line, comments=True)[1:]) for line in lines] == [0] * len(lines)


def test_the_example_scene_opens(tmp_path):
    (path := tmp_path / "a.regviz").write_text(examples(ROOT / "docs" / "files.md", "json")[0])
    document = load_scene(path).document
    assert document.model.fit(document.data.x, document.data.y).predict([2.9, 3.1]).tolist() == [2, 4]


@pytest.mark.parametrize("page", DOCUMENTS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#]+)[^)]*\)", re.sub(r"`[^`\n]*`", "", page.read_text(encoding="utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_menu_path_in_the_manual_is_in_the_window(launch):
    app = launch(scenes.with_example(scenes.blank(), EXAMPLES["penguins"]))
    ways = {f"{found.place} > {found.title}" for found in features(app.store, app.window.bars.menus)}
    ways |= {f"{WORKSPACES[home.workspace][0]} > {home.title}" for home in PANELS.values()}
    text = " ".join(" ".join(page.read_text(encoding="utf-8") for page in DOCUMENTS).split())
    named = set(re.findall(r"\*\*((?:File|Edit|Data|Try|View|Lessons|Help|Inspect) > [^*…]+)…?\*\*", text))
    assert len(named) > 20 and [way for way in named if not any(known.startswith(way) for known in ways)] == []


def test_the_first_five_minutes_are_as_they_are_told(launch):
    def errors():
        scores = app.window.stage.scores
        return [
            float(re.search(r"MSE ([\d.,]+)", score.text())[1].replace(",", ""))
            for score in (scores.train, scores.held)
        ]

    app = launch(scenes.welcome())
    app.click(5, 6)
    training, held_out = errors()
    app.slide("param-degree", 0.4)
    assert app.document.model.degree == 12 and errors()[0] < training and errors()[1] > 5 * held_out
    app.run("workspace-choose")
    app.push("tune")
    app.push("compare-classics")
    assert errors()[1] <= held_out and len(app.document.compared) == 3


def test_every_model_and_parameter_is_documented():
    text = (ROOT / "docs" / "models.md").read_text(encoding="utf-8")
    names = {word for name, entry in CATALOG.items() for word in (name, *entry.model.params())}
    assert [name for name in names if not re.search(rf"[`( ]{name}[`=]", text)] == []


def test_help_shows_every_page(launch):
    assert sorted(PAGES) == sorted(page.stem for page in DOCUMENTS[1:])
    app = launch()
    app.run("manual")
    manual = app.window.findChild(Manual)
    manual.contents.setCurrentRow(PAGES.index("models"))
    assert "Locally weighted regression" in manual.page.toPlainText()
