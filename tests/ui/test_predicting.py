"""The Predict panel, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication
from statsmodels.formula.api import ols

import regviz
from regviz.assets import RESOURCES
from regviz.figures.marks import Boxes
from regviz.scene.files import load_scene, save_scene
from tests.figures.reading import about, cells, numbers
from tests.ui.filing import answering, typing_path

CARS, MAMMALS, PENGUINS = (RESOURCES / "examples" / f"{name}.csv" for name in ("cars", "mammals", "penguins"))


def predicting(launch, table, x="speed", y="stopping distance"):
    app = launch(regviz.analyse(table, x, y).scene)
    return app, app.panel("predict")


def ask(app, column, value):
    app.type(app.find(f"predict-{column}"), value)
    app.settle()


def answer(panel):
    return numbers(" ".join(row[1] for row in cells(panel.picture.table)))


def expected(table, formula, **at):
    frame = ols(formula, table).fit().get_prediction(pd.DataFrame(at)).summary_frame()
    return frame[["mean", "mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper"]].to_numpy()


def cars(*speeds):
    return expected(pd.read_csv(CARS, names=["x", "y"], header=0), "y ~ x", x=speeds)


def drawn(app):
    return {mark.key: mark for mark in app.marks("predictions")}


def test_the_books_prediction_at_98(launch, reference_data):
    app, panel = predicting(launch, reference_data / "islr" / "auto.csv", "horsepower", "mpg")
    ask(app, "horsepower", "98")
    assert [row[1] for row in cells(panel.picture.table)] == ["24.467", "23.973 to 24.961", "14.809 to 34.125"]


def test_a_typed_x_is_drawn_with_both_intervals_and_follows_the_fit(launch):
    app, panel = predicting(launch, CARS)
    ask(app, "speed (mph)", "20,5")
    ((value, *ends),), marks = cars(20.5), drawn(app)
    assert answer(panel) == about([value, *ends], 5) and "no points" not in marks
    bars = marks["confidence interval"], marks["prediction interval"]
    assert np.ravel([marks["inside"].y, *(end for bar in bars for end in (bar.y0, bar.y1))]) == pytest.approx(
        [value, *ends]
    )
    app.choose("model-picker", "polynomial")
    assert answer(panel)[0] == about(np.polyval(np.polyfit(*np.transpose(app.points), 3), 20.5), 5)
    app.run("undo"), app.run("undo")
    assert app.find("predict-speed (mph)").text() == "" and answer(panel) == about(cars(15)[0], 5)


def test_an_extrapolation_is_marked_and_brought_into_view(launch):
    app, panel = predicting(launch, CARS)
    ask(app, "speed (mph)", "60")
    marks, view = drawn(app), app.store.view
    assert cells(panel.picture.table)[0][0] == "Extrapolation" and "from 4 to 25" in panel.picture.caption
    assert marks["beyond"].hollow and isinstance(marks["no points"], Boxes) and marks["no points"].x0[1] == 25
    assert view.x_range[1] > 60 and view.y_range[1] > cars(60)[0, 4]


def test_what_cannot_be_read_is_refused_and_the_old_answer_stays(launch):
    app, panel = predicting(launch, CARS)
    ask(app, "speed (mph)", "10")
    ask(app, "speed (mph)", "fast")
    assert "not a number" in app.text("notice") and answer(panel) == about(cars(10)[0], 5)


def test_a_y_is_read_backwards_to_where_the_band_leaves_it(launch):
    app, panel = predicting(launch, CARS)
    ask(app, "stopping distance (ft)", "60")
    x, low, high = numbers(" ".join(cells(panel.picture.table)[0]))
    at = cars(x, low, high)
    assert [at[0, 0], at[1, 4], at[2, 3]] == about([60] * 3) and drawn(app)["drops"].x0 == about([x])
    ask(app, "stopping distance (ft)", "1000")
    assert "No speed (mph) from 4 to 25" in panel.picture.caption and not panel.picture.table.rows
    ask(app, "speed (mph)", "10")
    assert answer(panel) == about(cars(10)[0], 5) and app.find("predict-stopping distance (ft)").text() == ""


def test_logs_are_typed_and_answered_in_the_tables_own_units(launch):
    app, panel = predicting(launch, MAMMALS, "log(body)", "log(brain)")
    ask(app, "body (kg)", "70")
    table = pd.read_csv(MAMMALS, names=["name", "x", "y"], header=0)
    assert answer(panel) == about(np.exp(expected(table, "np.log(y) ~ np.log(x)", x=[70])[0]), 5)
    assert drawn(app)["inside"].x == pytest.approx(np.log(70)) and "median" in panel.picture.caption


def test_with_a_category_the_slice_goes_through_the_typed_row(launch):
    app, panel = predicting(launch, PENGUINS, ["bill length", "flipper", "species"], "bill depth")
    ask(app, "bill length (mm)", "45")
    ask(app, "flipper (mm)", "215")
    app.choose("predict-species", "Gentoo")
    table = pd.read_csv(PENGUINS, names=["s", "l", "d", "f", "m", "sex"], header=0)
    assert answer(panel) == about(expected(table, "d ~ l + f + s", l=[45], f=[215], s=["Gentoo"])[0], 5)
    assert app.store.view.held[:3] == (45, 215, 2) and app.window.findChild(object, "predict-bill depth (mm)") is None


def paste(app, panel, words):
    app.push(panel.offers.controls["mode"].buttons["rows"])
    QGuiApplication.clipboard().setText(words)
    panel.setFocus()
    app.keys("Ctrl+V")


@pytest.mark.parametrize("pasted", ["10\n30\n", "Car;SPEED\nmine;10\nyours;30\n"])
def test_pasted_rows_are_predicted_and_do_not_replace_the_data(pasted, launch):
    app, panel = predicting(launch, CARS)
    paste(app, panel, pasted)
    rows = cells(panel.picture.table)
    assert app.document.data.n == 50 and [row[0] for row in rows] == ["10", "30 *"]
    assert np.array([numbers(" ".join(row[1:])) for row in rows]) == about(cars(10, 30), 5)
    assert (drawn(app)["inside"].x, drawn(app)["beyond"].x) == ([10], [30])


def test_opened_rows_are_exported_whole_but_saved_without_their_other_columns(launch, tmp_path):
    app, panel = predicting(launch, CARS)
    (new := tmp_path / "new.csv").write_text("owner,speed (mph)\nsecret,10\n=1+1,\nother,30\n")
    app.push(panel.offers.controls["mode"].buttons["rows"])
    for button, path in (("open", new), ("export", tmp_path / "out.csv")):
        with answering(app, typing_path(path)):
            app.push(f"predict-rows-{button}")
    written = pd.read_csv(tmp_path / "out.csv")
    assert written.iloc[::2, 2:7].to_numpy() == pytest.approx(cars(10, 30)) and written.owner[0] == "secret"
    assert np.isnan(written.prediction[1]) and not written.owner[1].startswith("=")
    save_scene(app.store.scene, saved := tmp_path / "scene.regviz")
    again = launch(load_scene(saved)).panel("predict")
    assert "secret" not in saved.read_text() and cells(again.picture.table) == cells(panel.picture.table)


def test_rows_without_an_input_are_refused_and_a_doubt_is_asked_about(launch):
    app, panel = predicting(launch, CARS)
    with answering(app, "OK"):
        paste(app, panel, "weight,height\n1,2\n3,4\n")
    assert app.document.inquiry.rows is None
    with answering(app, lambda box: box.buttons()[0].click()):
        paste(app, panel, "speed\tn\n1,250\t1\n2,500\t2\n")
    assert [row[0].rstrip(" *") for row in cells(panel.picture.table)] in (["1.25", "2.5"], ["1250", "2500"])


def test_a_model_without_intervals_says_so(launch):
    app, panel = predicting(launch, CARS)
    app.choose("model-picker", "lasso")
    assert panel.picture.table.rows == 1 and "There are no intervals" in panel.picture.caption


def test_the_menu_leads_straight_to_the_first_box(launch):
    app = launch(regviz.analyse(CARS, "speed", "stopping distance").scene)
    app.run("predict")
    app.keys("1", "2", "Return")
    assert answer(app.window.workspace.cards["predict"].panel) == about(cars(12)[0], 5)


@pytest.mark.parametrize(("column", "typed"), [("speed (mph)", "21"), ("stopping distance (ft)", "60")])
def test_a_copy_has_every_digit(column, typed, launch):
    app, panel = predicting(launch, CARS)
    ask(app, column, typed)
    panel.table.setFocus()
    app.keys("Ctrl+C")
    x, *others = numbers(QGuiApplication.clipboard().text().splitlines()[1])
    assert others == pytest.approx(cars(21)[0], rel=1e-12) if x == 21 else cars(x)[0, 0] == pytest.approx(60, rel=1e-12)


def test_a_level_is_legible_in_its_box_and_its_prediction_has_no_levels_colour(launch):
    app, _ = predicting(launch, PENGUINS, ["bill length", "flipper", "species"], "bill depth")
    box = app.find("predict-species")
    assert box.width() >= box.fontMetrics().horizontalAdvance("Chinstrap") + 30
    assert drawn(app)["inside"].colour == "ink"


def test_the_key_for_export_works_from_a_box(launch):
    app, panel = predicting(launch, CARS)
    panel.entries[0].box.setFocus()
    with answering(app, lambda dialog: dialog.reject()) as asked:
        app.keys("Ctrl+E")
    assert asked == ["Export figure"]
