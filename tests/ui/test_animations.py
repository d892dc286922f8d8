"""Clips of what the timeline plays, and the GIFs and PDFs that they become."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage, QImageReader
from PySide6.QtWidgets import QProgressDialog

import regviz
from regviz.cli import main
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.figures.axis import Axis
from regviz.figures.clips import Cue, playable, shots_of
from regviz.figures.figure import Chart, Figure, Picture
from regviz.figures.film import Film, steadied
from regviz.figures.marks import Heat
from regviz.lessons.catalog import built_in
from regviz.lessons.pictures import step_state
from regviz.queries.query import Answers
from regviz.scene import files, scenes
from regviz.scene.figure_settings import FigureSettings
from regviz.scene.state import State
from regviz.ui.files import animation_dialog
from regviz.ui.paint.film import save_film
from regviz.ui.paint.gif import GifWriter
from regviz.ui.state import tasks
from regviz.work import Cancelled, Job, checkpoint
from tests.ui.filing import answering, typing_path

X = np.linspace(0, 10, 24)
Y = 5 + 3 * np.sin(0.6 * X) + np.random.default_rng(0).normal(0, 0.5, 24)


def scene_of(model=None):
    scene = scenes.of_points(Sample.of(X, Y), model or regviz.Polynomial(3), regviz.KFold(4))
    return replace(scene, document=replace(scene.document, figure=FigureSettings(dpi=50)))


def film_of(cue, model=None, panel=None, **settings):
    return Film.of(cue, State.of(scene_of(model)), Answers(), settings, panel)


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).astype(int)


def played(path):
    """By Qt's decoder, which owes nothing to the encoder: the frames, their milliseconds and the loop count."""
    reader, frames, times = QImageReader(str(path)), [], []
    for _ in range(reader.imageCount()):
        frames.append(pixels(reader.read()))
        times.append(reader.nextImageDelay())
    return frames, times, reader.loopCount()


def pages(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_each_picture_is_the_fit_at_its_value():
    film = film_of(Cue("degree", (6, 1)))
    for degree, picture in zip(range(6, 0, -1), film.pictures, strict=True):
        curve = next(mark for key, mark in picture.charts[0].keyed().items() if key.startswith("fit/"))
        assert_allclose(curve.y, np.polynomial.Polynomial.fit(X, Y, degree)(curve.x), atol=1e-8)
        assert picture.title == f"Polynomial, degree {degree}"


def test_frames_on_the_way_move_the_curve_and_keep_true_words():
    film = film_of(Cue("degree", (1, 3)))
    frames = list(film.frames(2))
    heights = [next(m for m in p.charts[0].marks if m.key.startswith("fit/")).y.max() for p, _ in frames]
    assert len(set(heights)) == len(frames) == 5 and sum(time for _, time in frames) == film.hundredths[2]
    assert {(p.title, tuple(p.phrases)) for p, _ in frames} == {
        (film.pictures[2].title, tuple(film.pictures[2].phrases))
    }


@pytest.mark.parametrize(("cue", "panel"), [(Cue("degree", (1, 9)), "coefficients"), (Cue("descent"), "descent")])
def test_a_panels_axes_stay_still(cue, panel):
    figures = [picture.charts[0].figure for picture in film_of(replace(cue, seconds=2), panel=panel).pictures]
    assert len(figures) > 8 and len({(f.x.low, f.x.high, f.y.low, f.y.high, f.y.log) for f in figures}) == 1


def test_shading_keeps_its_place_and_its_meaning_on_wider_axes():
    def shaded(high):
        figure = Figure(Axis(0, high), Axis(0, 1), scale=Axis(0, high))
        return Picture([Chart(figure, [Heat(np.array([[0.0, 1], [0, 1]]))])])

    (narrow,) = steadied([shaded(2), shaded(4)])[0].charts[0].marks
    assert narrow.x.tolist() == [0.5, 1.5] and narrow.shares[0].tolist() == [0, 0.5]


def test_tracks_go_from_end_to_end():
    state, answers = State.of(scene_of(regviz.Boosting(trees=400))), Answers()
    assert [shot.state.view.fold for shot in shots_of(Cue("folds"), state, answers)] == [0, 1, 2, 3, None]
    shots = shots_of(Cue("training", seconds=5), state, answers)
    stages = [shot.state.view.training_stage for shot in shots]
    assert stages[:3] == [0, 1, 2] and stages[-1] == 400 and len(stages) <= 50 and (np.diff(stages) > 0).all()
    assert sum(shot.seconds for shot in shots) == pytest.approx(5)


@pytest.mark.parametrize(
    ("slug", "step", "names"),
    [
        ("coin", 4, {"penalty", "heads"}),
        ("polynomials", 2, {"degree", "generator.noise", "folds"}),
        ("descent", 2, {"descent", "descent.step_size"}),
        ("least-squares", 1, {"hand.0", "hand.1"}),
        ("many-dimensions", 1, {"dimensions.k"}),
        ("growth-curves", 2, {"hand.a"}),
    ],
)
def test_every_slider_moves_its_scene(slug, step, names):
    state, answers = step_state(built_in(slug), step), Answers()
    assert names <= playable(state, answers).keys()
    for name in playable(state, answers):
        first, *_, last = (shot.state for shot in shots_of(Cue(name, seconds=1), state, answers))
        assert first.view != last.view or first.document != last.document


def test_a_gif_holds_each_frame_and_leaves_no_trail(qapp, tmp_path):
    rng, frames = np.random.default_rng(1), [np.full((40, 60, 4), 255, np.uint8) for _ in range(4)]
    frames[1][5:30, 10:50, :3] = rng.integers(100, 140, (25, 40, 3))  # far more than 256 colours
    frames[2][20:25, :7, :3] = (10, 20, 30)
    frames[3] = frames[2]
    gif = GifWriter(file := io.BytesIO())
    for time, frame in enumerate(frames, 2):
        gif.add(QImage(frame.data, 60, 40, QImage.Format.Format_RGB32), time)
    gif.finish()
    (path := tmp_path / "a.gif").write_bytes(file.getvalue())
    shown, times, loops = played(path)
    assert (times, loops) == ([20, 30, 40, 50], -1) and np.abs(shown[1] - frames[1]).max() <= 12
    for index in (0, 2, 3):
        assert_array_equal(shown[index], frames[index])


def test_the_command_writes_both_kinds_and_the_plot_does_not_shift(qapp, tmp_path):
    files.save_scene(scene_of(), scene := tmp_path / "a.regviz")
    for name in ("a.gif", "a.pdf"):  # the equation goes, and a warning comes, on the way
        assert main(["render", str(scene), str(tmp_path / name), "--animate", "degree=1,3,30", "--seconds", "2"]) == 0
    frames, times, _ = played(tmp_path / "a.gif")
    assert pages(tmp_path / "a.pdf") == 3 and sum(times) == 2000 and frames[0].shape[:2] == (281, 500)
    numbers = np.s_[70:250, :28]
    assert frames[0][numbers].min() < 128 and np.abs(frames[0][numbers] - frames[-1][numbers]).max() < 16
    assert np.abs(frames[0] - frames[-1]).max() > 128


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ("a.gif", "Say what to play"),
        ("a.png --animate folds", "saved as .gif or .pdf"),
        ("a.gif --animate width=1:2", "This scene has degree, penalty"),
        ("a.gif --animate degree=3:3", "starts and ends at 3"),
        ("a.gif --animate degree=1:999", "at most"),
        ("a.gif --animate degree=1:x", "whole number"),
        ("a.gif --animate folds=1:9", "at most 4"),
        ("a.gif --animate penalty=0:2000:1", "2 to 1,200 values"),
        ("a.gif --animate training", "no training to play"),
        ("a.gif --animate folds --seconds nan", "seconds must be"),
        ("a.gif --animate folds --figure dpi=1200", "too many for a GIF"),
        ("none/a.gif --animate folds", "folder does not exist"),
    ],
)
def test_what_cannot_be_played_is_refused(qapp, tmp_path, monkeypatch, capsys, arguments, fault):
    monkeypatch.chdir(folder := tmp_path)
    files.save_scene(scene_of(), folder / "a.regviz")
    before = set(folder.iterdir())
    assert main(["render", "a.regviz", *arguments.split()]) == 2
    assert fault in capsys.readouterr().err and set(folder.iterdir()) == before


@pytest.mark.parametrize("name", ["a.gif", "a.pdf"])
def test_cancelling_keeps_the_old_file_and_leaves_no_other(qapp, tmp_path, name):
    (folder := tmp_path / "out").mkdir()
    (path := folder / name).write_text("old")
    film, job = film_of(Cue("folds")), Job(lambda job: setattr(job, "cancelled", job.progress > 0.5))
    with pytest.raises(Cancelled), job.running():
        save_film(film, path)
    assert list(folder.iterdir()) == [path] and path.read_text() == "old"


def test_a_script_animates(tmp_path):
    analysis = regviz.analyse({"x": X, "y": Y}, "x", "y", regviz.Polynomial(2))
    analysis.animate(tmp_path / "a.pdf", "degree", np.arange(1, 5), size="column")
    assert pages(tmp_path / "a.pdf") == 4
    with pytest.raises(InputError, match="nothing named 'depth'"):
        analysis.animate(tmp_path / "a.gif", "depth")


def test_the_dialog_previews_refuses_and_saves(launch, tmp_path):
    app, seen = launch(scene_of()), []
    document = app.document

    def fill(dialog):
        app.type(dialog.boxes["to"], "many")
        seen.append((dialog.save.isEnabled(), bool(dialog.problem.text())))
        app.choose(dialog.what, "folds")
        dialog.scrubber.setValue(1)
        seen.append(dialog.preview.picture.phrases[0].words)
        app.push(dialog.save)
        dialog.reject()

    with answering(app, fill, typing_path(tmp_path / "folds.pdf")):
        app.run("export-animation")
    assert seen == [(False, True), "Fold 2 of 4"] and pages(tmp_path / "folds.pdf") == 5 and app.document is document


def test_the_progress_dialog_cancels(launch, tmp_path, monkeypatch):
    app, said = launch(scene_of()), []

    def cancel_amid_other_work(progress):
        progress.canceled.emit()
        checkpoint()  # as an autosave's would
        said.append("The other work went on.")

    def until_cancelled(*_):
        for _ in range(2000):
            checkpoint()
            tasks.time.sleep(0.005)
            for progress in app.window.findChildren(QProgressDialog):
                if progress.isVisible():
                    QTimer.singleShot(0, progress, lambda progress=progress: cancel_amid_other_work(progress))

    def save(dialog):
        app.push(dialog.save)
        said.append(dialog.problem.text())
        dialog.reject()

    monkeypatch.setattr(animation_dialog, "save_film", until_cancelled)
    with answering(app, save, typing_path(tmp_path / "a.gif")):
        app.run("export-animation")
    assert said == ["The other work went on.", "Cancelled. Nothing was written."]
