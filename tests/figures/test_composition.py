"""What a figure for a file says, and which typed words it shows."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import curve_fit

import regviz
from regviz.assets import RESOURCES
from regviz.errors import InputError
from regviz.figures.composition import composed, configured
from regviz.figures.solids import Space
from regviz.figures.statements import NO_BREAK, in_print
from regviz.queries.query import Answers
from regviz.scene import columns, edits, files, scenes
from regviz.scene.state import Staging, State
from regviz.scene.veils import Veils

RNG = np.random.default_rng(3)
A, B = RNG.uniform(1, 9, (2, 30))
TABLE = {"a": A, "secret": B, "out": 2 - 3 * A + B + RNG.normal(size=30), "kind": ["p", "q"] * 15}


def scene_of(x="a", model=None, **options):
    return regviz.analyse(TABLE, x, "out", model, **options).scene


def picture_of(scene, **values):
    return composed(scene if isinstance(scene, State) else State.of(scene), Answers(), values)[0]


def lines(scene, **values):
    insets = picture_of(scene, **values).insets
    return [phrase.words.replace(NO_BREAK, " ") for phrase in insets[0]] if insets else []


def titles(scene, **values):
    picture = picture_of(scene, **values)
    return picture.title, picture.charts[0].figure.x.label, picture.charts[0].figure.y.label


def numbers(words):
    return [float(n.replace("−", "-").replace(" ", "")) for n in re.findall(r"(?:− ?)?\d+\.?\d*", words)]


def recast(scene, *inputs, **roles):
    points = scene.document.points
    return scenes.with_roles(scene, columns.typed_roles(points.frame, points.roles, inputs, **roles))


def test_the_equation_and_r2_are_those_of_least_squares():
    equation, r2 = lines(scene_of())
    assert re.fullmatch(r"out = [\d.]+ − [\d.]+ a", equation)
    assert numbers(equation) == pytest.approx(np.polyfit(A, TABLE["out"], 1)[::-1], rel=5e-3)
    assert r2 == f"R² = {np.corrcoef(A, TABLE['out'])[0, 1] ** 2:.3f}"


@given(st.integers(0, 10_000), st.integers(1, 3), st.sampled_from([0, 100, 2000]), st.sampled_from([1e-7, 1, 1e8]))
def test_the_printed_equation_gives_the_curve(seed, degree, origin, scale):
    rng = np.random.default_rng(seed)
    x, y = origin + rng.uniform(0, 30, 12), scale * rng.normal(size=12)
    printed = lines(regviz.analyse({"t": x, "y": y}, "t", "y", regviz.Polynomial(degree=degree)).scene)[0]
    plain = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−·", "-0123456789-*")
    typed = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda power: f"**{power[0]}", printed).translate(plain).replace(" × ", "*")
    formula, _, z = re.sub(r"(?<=\d) (?=[tz])", "*", typed).removeprefix("y = ").partition(", where z = ")
    curve = eval(formula, {"t": x, "z": eval(z or "0", {"t": x})})
    assert curve == pytest.approx(np.polynomial.Polynomial.fit(x, y, degree)(x), abs=0.02 * np.ptp(y))


@pytest.mark.parametrize(
    ("formula", "names", "printed"),
    [
        ("-2e-05*v0^2 + 1e+16*v0*v1", ["a", "b"], "−2 × 10⁻⁵ a² + 1 × 10¹⁶ a·b"),
        ("3*v0 - 2*v0^10", ["mass (kg)"], "3 mass (kg) − 2 (mass (kg))¹⁰"),
        ("3*v0 + 2*v1 + 4*v2", ["a + b", "log(a + b)", "2019"], "3 (a + b) + 2 log(a + b) + 4 (2019)"),
        ("2*v0 + 3*v1", ["v1", "pi*e^2"], "2 v1 + 3 pi*e^2"),
        ("2*(1 + exp(-v0/3))^(-1)", ["x"], "2 (1 + exp(−x/3))⁻¹"),
        ("5*sin(2*pi*v0/7) + 2*(v0 >= -3)", ["x"], "5 sin(2·π·x/7) + 2 (x ≥ −3)"),
        ("2*v0^1.53 + 3*v0^12.5", ["x"], "2 x^1.53 + 3 x^12.5"),
        ("v0^(1/2) + 2^(3*v0) + v0^(-12) + v0^2^3", ["x"], "x^(1/2) + 2^(3 x) + x⁻¹² + x^2³"),
        ("exp(-v0^2/(2*0.547^2))", ["x"], "exp(−x²/(2·0.547²))"),
        ("-235*-0.004*v0 + v0/2*v0", ["x"], "−235·−0.004 x + x/2·x"),
        ("v0/1e-07 + 3e-08^v0 + v0^2e-05", ["x"], "x/(1 × 10⁻⁷) + (3 × 10⁻⁸)^x + x^(2 × 10⁻⁵)"),
        ("3/v0 + 2^v0 + v1^2", ["a·b", "c²"], "3/(a·b) + 2^(a·b) + (c²)²"),
    ],
)
def test_a_formula_in_print(formula, names, printed):
    assert in_print(formula, names).replace(NO_BREAK, " ") == printed


def test_levels_groups_and_dates_are_named():
    assert lines(scene_of(["a", "kind"]))[0].endswith(" [kind = q]")
    assert lines(scene_of(["a", "secret", "a*secret"]))[0].endswith(" a·secret")
    pooled, _, second = lines(scene_of(group="kind"))
    assert pooled.startswith("All together: y = ") and second.startswith("q: y = ")
    assert numbers(second)[:2] == pytest.approx(np.polyfit(A[1::2], TABLE["out"][1::2], 1)[::-1], rel=5e-3)
    assert "log(a)" in lines(scene_of("log(a)", group="kind"))[1]
    dated = regviz.analyse(RESOURCES / "examples" / "mauna-loa.csv", "1", "2").scene
    per_year = 365.25 * np.polyfit(dated.document.data.x[:, 0], dated.document.data.y, 1)[0]
    assert lines(dated)[0].endswith(f"in days since 1970-01-01 ({per_year:.2f} per year)")


@pytest.mark.parametrize("model", [regviz.NearestNeighbors(k=3), regviz.Polynomial(degree=12)])
def test_a_model_with_no_short_equation_is_named_once(model):
    assert [line[:2] for line in lines(scene_of(model=model))] == ["R²"]
    assert lines(scene_of(model=model), title="Mine")[0] == model.describe()


def test_r2_says_what_kind_it_is_and_is_not_rounded_up_to_one():
    assert lines(scene_of(model=regviz.Linear(intercept=False)))[1].startswith("Uncentred R² = ")
    assert lines(scene_of(cv=regviz.HoldOut(0.3)))[1].startswith("Training R² = ")
    assert re.fullmatch(r"R² = 0\.999\d+", lines(regviz.analyse({"x": A, "y": 30 * A + B / 4}, "x", "y").scene)[1])


def test_nothing_hidden_is_given_away():
    state = State.of(scene_of())
    for view in (state.view.with_layer("fit", False), replace(state.view, veils=Veils(("fit",)))):
        assert lines(replace(state, view=view)) == []
    assert lines(replace(state, view=state.view.with_fold(1))) == lines(replace(state, staging=Staging(True))) == []
    assert len(lines(replace(state, view=replace(state.view, veils=Veils(("train",)))))) == 1
    assert lines(scenes.blank()) == []


def test_each_switch_takes_its_own_part_away():
    scene = scene_of(group="kind", where="a > 2")
    assert picture_of(scene).charts[0].figure.legend and picture_of(scene).caption
    assert not picture_of(scene, legend=False).charts[0].figure.legend and not picture_of(scene, caption=False).caption
    assert [phrase.colour for phrase in picture_of(scene, training=False).phrases] == ["held"]
    assert [phrase.colour for phrase in picture_of(scene, held_out=False).phrases] == ["train"]
    assert "R²" not in lines(scene, r2=False)[0] and "y =" not in lines(scene, equation=False)[0]
    assert titles(scene, title="", x_title="") == ("", "", "out")


def test_a_typed_title_shows_only_on_what_it_was_typed_for(tmp_path):
    typed = configured(scene_of("secret"), Answers(), {"title": "T", "x_title": "X", "y_title": "Y"})
    assert titles(typed) == ("T", "X", "Y")
    other = recast(typed, "a")
    assert titles(other) == ("Least squares", "a", "Y")
    assert titles(recast(other, "secret")) == ("T", "X", "Y")
    assert titles(recast(typed, "log(secret)"))[:2] == ("Least squares", "secret, log scale")
    assert titles(recast(typed, where="a > 3")) == ("Least squares", "X", "Y")
    assert titles(recast(typed, "out", output="secret")) == ("Least squares", "Y", "X")
    assert titles(replace(typed, document=edits.choose_model(typed.document, "knn"))) == ("T", "X", "Y")
    assert titles(typed, panel="diagnostics")[:2] == ("Diagnostics", "X")
    assert not scenes.emptied(typed).document.figure.titles
    files.save_scene(other, path := tmp_path / "a.regviz")
    assert "secret" not in path.read_text()


def test_titles_outlast_saving_with_expressions_and_a_filter(tmp_path):
    scene = configured(scene_of(["log(a)", "kind"], where="secret > 2"), Answers(), {"title": "T", "x_title": "X"})
    files.save_scene(scene, path := tmp_path / "a.regviz")
    assert titles(files.load_scene(path)) == ("T", "X", "out")


def test_the_output_has_one_title_on_a_map_and_in_space():
    scene = configured(scene_of(["a", "secret"]), Answers(), {"z_title": "Z"})
    flat, solid = picture_of(replace(scene, view=scene.view.with_picture("both"))).charts
    assert flat.figure.scale.label == "Z" == next(m for m in solid.marks if isinstance(m, Space)).z.label


def test_a_chosen_panel_counts_while_it_is_on_show():
    scene = configured(scene_of(), Answers(), {"panel": "diagnostics"})
    assert titles(scene)[0] == "Diagnostics" and titles(scene, panel="canvas")[0] == "Least squares"
    assert titles(replace(scene, view=replace(scene.view, panels=("basis",))))[0] == "Least squares"


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"colour": 1}, "no setting 'colour'"),
        ({"z_title": "z"}, "no axis"),
        ({"title": 3}, "must be text"),
        ({"title": "x" * 201}, "at most 200"),
        ({"legend": None}, "true or false"),
        ({"width": float("nan")}, "finite"),
        ({"panel": ["pie"]}, "no panel"),
    ],
)
def test_a_bad_setting_is_refused(values, words):
    with pytest.raises(InputError, match=words):
        picture_of(scene_of(), **values)


def test_a_typed_formula_gives_its_parameters_with_their_standard_errors():
    values, covariance = curve_fit(lambda x, p, q: p + q * np.sqrt(x), A, TABLE["out"])
    _, stated, _ = lines(scene_of(model=regviz.Nonlinear("p + q*sqrt(x)")))
    assert re.fullmatch(r"p = \S+ ± \S+, q = \S+ ± \S+ \(SE\)", stated)
    assert numbers(stated)[::2] == pytest.approx(values, abs=0.05)
    assert numbers(stated)[1::2] == pytest.approx(np.sqrt(np.diag(covariance)), rel=0.05)
