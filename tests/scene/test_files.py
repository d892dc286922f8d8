import json
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import regviz
from regviz.data.examples import EXAMPLES
from regviz.data.generators import Generator
from regviz.data.sample import Sample
from regviz.data.sketch import Sketch
from regviz.data.variable import Variable
from regviz.errors import InputError
from regviz.models.catalog import CATALOG
from regviz.scene import edits, files, scenes
from regviz.scene.scenes import Scene

VERSION_1 = Path(__file__).with_name("version-1.regviz")


def busy_scene():
    """Something in every field."""
    scene = scenes.with_generator(scenes.blank(), Generator("sketch", 12, 0.3, sketch=Sketch((0, 4, 9), (1, 8, 2))))
    document = edits.pin(edits.keep_for_comparison(scene.document))
    document = edits.add_points(document, np.array([[0.1, 1 / 3]]))
    for name, entry in CATALOG.items():
        document = edits.set_model(document, entry.model, name)
    model = regviz.RadialBasis(centers=[1, 4.5, 8], width=[1, 2, 1.5], penalty=0.01)
    document = edits.pin(edits.set_model(edits.set_scheme(document, regviz.KFold(4, seed=3)), model, "rbf"))
    document = replace(
        edits.remove_points(document, document.data.ids[[2]]), hand=(1.0, 2.0), sketch=Sketch((1, 2), (3, 4))
    )
    view = scene.view.with_layer("residuals", True).with_option("basis.mode", "weighted").zoomed(1.3)
    return Scene(document, replace(view, panels=("complexity", "comparison")))


def score(document):
    return regviz.cross_validate(
        document.model, document.data.x, document.data.y, regviz.Folds(document.partition.labels)
    )


def test_a_scene_reopens_whole(tmp_path):
    scene = busy_scene()
    files.save_scene(scene, path := tmp_path / "a.regviz")
    opened = files.load_scene(path)
    before, after = scene.document, opened.document
    assert opened.view == scene.view
    assert (after.data.x == before.data.x).all() and (after.data.y == before.data.y).all()
    assert (after.partition.labels == before.partition.labels).all()
    assert score(after).mse == score(before).mse
    same_points = {"points": before.points, "pins": before.pins, "settings": before.settings}
    assert replace(after, **same_points) == before
    assert all(after.model_for(name) == before.model_for(name) for name in CATALOG)
    assert [(pin.model, pin.data.y.tolist()) for pin in after.pins] == [
        (p.model, p.data.y.tolist()) for p in before.pins
    ]


@pytest.mark.parametrize("name", CATALOG)
@pytest.mark.parametrize(
    "scheme", [regviz.HoldOut(), regviz.LeaveOneOut(), regviz.KFold(), regviz.Forward()], ids=lambda s: s.name
)
@pytest.mark.parametrize("n", [0, 1, 9])
def test_every_model_and_scheme_is_saved(tmp_path, name, scheme, n):
    scene = scenes.of_points(Generator(n=n).sample(), CATALOG[name].model, scheme)
    files.save_scene(scene, path := tmp_path / "a.regviz")
    document = files.load_scene(path).document
    assert (document.model, document.scheme) == (CATALOG[name].model, scheme)
    assert (document.partition.count, document.data.n) == (scene.document.partition.count, n)


def test_a_version_1_file_keeps_opening_to_the_same_numbers():
    scene = files.load_scene(VERSION_1)
    document, record = scene.document, json.loads(VERSION_1.read_text())["scene"]
    x, y = (np.array(column["values"]) for column in record["columns"])
    folds = np.array(record["validation"]["folds"])
    design = np.column_stack(
        [np.ones(12), np.exp(-((x[:, None] - [1, 4.5, 8]) ** 2) / (2 * np.array([1, 2, 1.5]) ** 2))]
    )
    expected = []
    for test in (folds == fold for fold in range(4)):
        weights = np.linalg.solve(
            design[~test].T @ design[~test] + np.diag([0, 0.01, 0.01, 0.01]), design[~test].T @ y[~test]
        )
        expected.append(np.mean((y[test] - design[test] @ weights) ** 2))
    assert score(document).fold_mse == pytest.approx(expected)
    assert (len(document.pins), len(document.compared), document.hand) == (2, 1, (1, 2))
    assert document.generator.sketch == Sketch((0, 4, 9), (1, 8, 2))
    assert scene.view.panels == ("complexity", "comparison") and "residuals" in scene.view.layers


def test_a_scene_holds_only_the_chosen_columns_and_keeps_names_and_dates(tmp_path):
    files.save_scene(scenes.with_example(scenes.blank(), EXAMPLES["anscombe-2"]), path := tmp_path / "a.regviz")
    assert "x2" in path.read_text() and "x3" not in path.read_text()
    data = Sample(np.ones((1, 1)), np.ones(1), (Variable("=1+1 <b>\n", True),), Variable("温度"), np.arange(1))
    files.save_scene(scenes.of_points(data, None, None), path)
    assert files.load_scene(path).document.data.variables == data.variables


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: text.replace('"version":1', '"version":99'), "newer regviz"),
        (lambda text: text.replace("regviz-scene", "other"), "not a regviz scene"),
        (lambda text: text.replace('"model":"rbf"', '"model":"os.system"'), "no model 'os.system'"),
        (lambda text: text.replace('"penalty":0.01', '"penalty":-1'), "penalty must be"),
        (lambda text: text.replace('"folds":[', '"folds":[0,'), "13 fold labels for 12 points"),
        (lambda text: text.replace('"values":[', '"values":[1,', 1), "differ in length"),
        (lambda text: text.replace('"values":[', '"values":[1e999,', 1), "damaged"),
        (
            lambda text: text.replace('"scene":', '"x":' + "[" * 200_000),
            "nested" if sys.version_info < (3, 14) else "damaged",
        ),
    ],
)
def test_a_damaged_or_newer_file_gets_a_message_and_is_left_alone(tmp_path, spoil, words):
    (path := tmp_path / "a.regviz").write_text(spoilt := spoil(VERSION_1.read_text()))
    with pytest.raises(InputError, match=words):
        files.load_scene(path)
    assert path.read_text() == spoilt


UNDER_A_MEMORY_CAP = """
import pathlib, resource, sys
from regviz.cli import main
used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 200 * 2**20,) * 2)
sys.exit(main(["fit", sys.argv[1]]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is set through /proc")
@pytest.mark.parametrize("too_many", ["bytes", "values"])
def test_a_file_past_the_limits_is_refused_in_little_memory(tmp_path, too_many):
    with (path := tmp_path / "a.regviz").open("wb") as file:
        if too_many == "bytes":
            file.truncate(files.MOST_BYTES + 1)
        else:
            file.write(VERSION_1.read_bytes().replace(b'"values":[', b'"values":[' + b"0," * files.MOST_VALUES, 1))
    done = subprocess.run([sys.executable, "-c", UNDER_A_MEMORY_CAP, path], capture_output=True, text=True)
    assert done.returncode == 2 and "500 MB and 30 million values" in done.stderr


def test_a_failed_write_leaves_the_saved_file_whole(tmp_path, monkeypatch):
    files.save_scene(scenes.welcome(), path := tmp_path / "a.regviz")
    saved = path.read_bytes()

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="no space left"):
        files.save_scene(busy_scene(), path)
    assert path.read_bytes() == saved and list(tmp_path.iterdir()) == [path]


def mutated(value, rng):
    """One part of a JSON value replaced or removed."""
    if isinstance(value, dict | list) and value and rng.random() < 0.88:
        key, copy = rng.choice(list(value) if isinstance(value, dict) else range(len(value))), value.copy()
        if rng.random() < 0.1:
            del copy[key]
        else:
            copy[key] = mutated(value[key], rng)
        return copy
    return rng.choice([None, True, 0, -1, 2, 1e99, -1e300, 10**30, "", "knn", "sine", [], [0], [[1, 2]], [0, 0], {}])


def test_each_spoilt_file_loads_or_gets_a_message(tmp_path):
    rng, content, path, loaded = random.Random(0), json.loads(VERSION_1.read_text()), tmp_path / "a.regviz", 0
    for _ in range(1500):
        path.write_text(json.dumps({**content, "scene": mutated(content["scene"], rng)}))
        try:
            scene = files.load_scene(path)
            score(scene.document)
        except InputError as error:
            assert str(error).endswith(".")
        else:
            loaded += 1
    assert 100 < loaded < 1400
