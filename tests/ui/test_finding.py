"""Nothing is found by luck: the first screen's ways in, the panels' tabs, and Find a feature."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import regviz
from regviz.data.examples import EXAMPLES
from regviz.data.tables import read_table
from regviz.lessons.catalog import catalog
from regviz.models.catalog import CATALOG
from regviz.scene import edits, scenes
from regviz.scene.panels import PANELS, WORKSPACES
from regviz.ui.commands.finder import Finder
from regviz.ui.welcome import Welcome


@pytest.fixture
def first(launch):
    app = launch(scenes.welcome())
    app.welcome = Welcome(app.window)
    app.settle()
    return app


def remarks(app):
    return [card.remark.text() for card in app.window.workspace.cards.values() if card.remark.isVisible()]


def test_the_ways_in_cover_no_point_and_go_at_the_first_click(first):
    frame, ways = first.canvas.frame, first.welcome
    assert ways.isVisible() and frame.rect.contains(ways.geometry().toRectF())
    assert not any(ways.geometry().contains(frame.pixel(*point).toPoint()) for point in first.points)
    first.click(5, 9)
    assert first.document.data.n == 21 and not ways.isVisible() and first.canvas.frame == frame


def test_the_panels_explain_themselves_for_as_long_as_it_is_true(first):
    first.click(5, 9)
    first.slide("param-degree", 0.2)
    assert len(remarks(first)) == 2 and "weight θ" in remarks(first)[0]
    first.push("param-standardize")
    assert remarks(first) == []


def test_placing_points_starts_on_an_empty_canvas(first):
    first.push("welcome-clear")
    assert first.document.data.n == 0 and first.canvas.hint and not first.welcome.isVisible()


def test_the_lessons_and_the_labs_are_one_click_away(first):
    first.push("welcome-gallery")
    gallery = first.window.school.gallery
    assert gallery.isVisible()
    QTest.mouseClick(gallery.labs["coin"], Qt.MouseButton.LeftButton)
    assert first.store.view.stage == "coin" and not gallery.isVisible()


def test_every_panel_that_shares_a_place_has_a_tab_on_show(launch):
    app, seen = launch(scenes.welcome()), set()
    cards = app.window.workspace.cards
    for workspace in WORKSPACES:
        app.push(app.window.workspace.switcher.buttons[workspace])
        for slot in (0, 1):
            seen.add(app.store.view.panels[slot])
            for name in [
                name for name, tab in cards[app.store.view.panels[slot]].tabs.buttons.items() if tab.isVisible()
            ]:
                tab = cards[app.store.view.panels[slot]].tabs.buttons[name]
                assert tab.width() >= tab.sizeHint().width()
                app.push(tab)
                assert app.store.view.panels[slot] == name and cards[name].tabs.buttons[name].isChecked()
                seen.add(name)
    assert PANELS.keys() - seen == {"groups", "hand", "problems"}
    app.run("by-hand")
    app.panel("loss")
    assert cards["loss"].tabs.buttons["hand"].isVisible()


def test_tabs_that_would_not_fit_become_a_list(launch):
    app = launch(scenes.welcome(), (760, 600))
    app.panel("coefficients")
    for _ in range(4):
        app.run("text-larger")
    card = app.window.workspace.cards["coefficients"]
    assert card.chooser.isVisible() and not card.tabs.isVisible()
    app.choose(card.chooser, "landscape")
    assert app.store.view.panels[0] == "landscape"


def test_large_text_in_a_small_window_scrolls_to_what_has_no_room(launch):
    app = launch(scenes.welcome(), (760, 600))
    area, data = app.window.centralWidget(), app.window.workspace
    assert not area.horizontalScrollBar().isVisible() and not area.verticalScrollBar().isVisible()
    for command in ("write-lesson", "panel-predict", *["text-larger"] * 3):
        app.run(command)
    bar = area.horizontalScrollBar()
    assert bar.isVisible() and data.mapTo(area, data.rect().topRight()).x() > area.width()
    bar.setValue(bar.maximum())
    assert data.mapTo(area, data.rect().topRight()).x() < area.viewport().width()


def searched(app, words):
    app.keys("Ctrl+Shift+F")
    finder = app.window.findChild(Finder)
    QTest.keyClicks(finder.box, words)
    return finder


def test_everything_is_found_by_its_name(launch):
    finder = searched(launch(), "")
    titled = {"model": CATALOG, "panel": PANELS, "example": EXAMPLES, "lesson": catalog()}
    for kind, entries in titled.items():
        for name, entry in entries.items():
            finder.box.setText(entry.title)
            assert f"{kind}-{name}" in [feature.command.name for feature in finder.found[:3]]


@pytest.mark.parametrize(
    ("words", "name"),
    [("resid", "layer-residuals"), ("qq", "panel-diagnostics"), ("COOK'S", "panel-diagnostics"),
     ("neighbor", "model-knn"), ("what if", "what-if"),
     ("coin", "lab-coin"), ("dark", "theme-dark"), ("p values", "panel-coefficients"),
     ("coef", "panel-coefficients"), ("fold errors", "panel-fold-errors"), ("export", "export-figure")],
)  # fmt: skip
def test_a_users_own_words_find_it_first(launch, words, name):
    assert searched(launch(scenes.welcome()), words).found[0].command.name == name


def test_the_arrows_and_enter_use_a_feature(launch):
    app = launch(scenes.welcome())
    finder = searched(app, "robust")
    assert [finder.list.topLevelItem(row).text(1) for row in (0, 1)] == ["Loss", "Loss"]
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(finder.box, key)
    app.settle()
    assert app.document.model == regviz.Polynomial(loss="absolute") and app.window.findChild(Finder) is None


def test_what_does_not_apply_or_is_not_there_does_nothing(launch):
    app = launch(scenes.welcome())
    before, finder = app.store.state, searched(app, "leave the lesson")
    QTest.keyClick(finder.box, Qt.Key.Key_Return)
    assert "does not apply" in finder.about.text()
    finder.box.setText("xyzzy")
    QTest.keyClick(finder.box, Qt.Key.Key_Return)
    assert finder.isVisible() and "Nothing" in finder.about.text() and app.store.state is before


def test_in_a_low_window_the_panels_take_turns(launch):
    app = launch(scenes.welcome(), (1024, 600))
    ways, cards = Welcome(app.window), app.window.workspace.cards
    app.settle()
    assert not any(
        ways.geometry().adjusted(-5, -5, 5, 5).contains(app.canvas.frame.pixel(*point).toPoint())
        for point in app.points
    )
    assert cards["basis"].panel.plot.frame.rect.height() > 80 and not cards["fold-errors"].panel.isVisible()
    app.tap(cards["fold-errors"].mapTo(app.window, cards["fold-errors"].rect().center()))
    assert cards["fold-errors"].panel.plot.frame.rect.height() > 80 and not cards["basis"].panel.isVisible()
    assert app.panel("landscape").isVisible() and app.panel("predict").isVisible()
    app.window.resize(1280, 720)
    app.settle()
    assert cards["landscape"].panel.isVisible() and cards["predict"].panel.isVisible()


def test_a_table_does_not_inherit_the_first_screens_cubic(tmp_path):
    (path := tmp_path / "trial.csv").write_text(
        "Dose,Weight,Sex,Response (mg)\n" + "".join(f"{i % 7},{60 + i % 5},{'MF'[i % 2]},{i * i}\n" for i in range(30))
    )
    table = read_table(path)
    assert table.likely_columns() == (0, 3)
    chosen, welcome = scenes.chosen_columns(table, [0], 3), scenes.welcome()
    assert scenes.with_points(welcome, *chosen).document.model == regviz.Linear()
    spline = scenes.Scene(edits.choose_model(welcome.document, "spline"), welcome.view)
    assert scenes.with_points(spline, *chosen).document.model_name == "spline"
