"""Everything else that a user waits for: sweeps, simulations, files and the command line."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

import regviz
from regviz.data.generators import Generator
from regviz.data.sample import Sample
from regviz.data.tables import read_table
from regviz.data.writers import write_sheet
from regviz.queries import choices as choosing
from regviz.queries import inspection, sheets
from regviz.queries import simulations as simulating
from regviz.queries.query import Answers
from regviz.scene import edits, files, scenes
from regviz.scene.history import History, Moment
from tests.benchmarks.measure import median_ms, print_table, sample

TEN = regviz.KFold(10)
SIZES = (30, 1000, 100_000)


def scene_of(n, model=None, layout="uniform"):
    return scenes.of_points(Sample.of(*sample(n, layout)), model or regviz.Polynomial(), TEN)


def asking(make_query, model=None):
    return lambda n: partial(Answers(), make_query(scene_of(n, model).document))


def best_of_each(layout):
    return lambda n: partial(list, choosing.best_of_each(scene_of(n, layout=layout).document, Answers()))


def decomposed(document):
    return simulating.Decomposed(document.model, document.data, Generator(), 100, False, "degree")


def undo(n):
    scene, history = scene_of(n), History()

    def edit_and_undo():
        history.record(Moment("Remove", scene.document, None))
        history.undo(Moment("", edits.remove_points(scene.document, scene.document.data.ids[:1]), None))

    return edit_and_undo


def file_jobs(folder):
    def written(suffix, n):
        if suffix == files.SUFFIX:
            files.save_scene(scene_of(n), folder / f"in{suffix}")
        else:
            write_sheet(sheets.points(scene_of(n), Answers()), folder / f"in{suffix}")
        return folder / f"in{suffix}"

    def read(path):
        return read_table(path).select([0], 1)

    def export(scene, suffix):
        write_sheet(sheets.predictions(scene, Answers()), folder / f"out{suffix}")

    def command(*words):
        subprocess.run([sys.executable, "-m", "regviz", *words], check=True, stdout=subprocess.DEVNULL)

    return {
        "Import CSV": lambda n: partial(read, written(".csv", n)),
        "Import XLSX": lambda n: partial(read, written(".xlsx", n)),
        "Export predictions as CSV": lambda n: partial(export, scene_of(n), ".csv"),
        "Export predictions as XLSX": lambda n: partial(export, scene_of(n), ".xlsx"),
        "Save or autosave a scene": lambda n: partial(files.save_scene, scene_of(n), folder / "out.regviz"),
        "Open a scene": lambda n: partial(files.load_scene, written(".regviz", n)),
        "`regviz fit`": lambda n: partial(command, "fit", written(".csv", n), "--model", "polynomial", "--cv", "10"),
        "`regviz render` to PDF": lambda n: partial(command, "render", written(".regviz", n), folder / "out.pdf"),
    }


def job_rows(folder):
    rbf, lasso = regviz.RadialBasis(12), regviz.Polynomial(10, penalty=1, l1_ratio=1)
    jobs = {
        "Sweep of λ, 31 values": asking(lambda d: choosing.Swept(d.model, d.data, d.partition, "penalty"), rbf),
        "Sweep of a kernel’s width": asking(
            lambda d: choosing.Swept(d.model, d.data, d.partition, "width"), regviz.KernelRegression()
        ),
        "Heat map of width and λ": asking(
            lambda d: choosing.SweptPair(d.model, d.data, d.partition, ("width", "penalty")), rbf
        ),
        "Lasso path, degree 10": asking(lambda d: inspection.PathOfWeights(d.model, d.data), lasso),
        "Bias and variance by degree": asking(decomposed),
        "Spread of scores": asking(lambda d: simulating.ScoresSpread(d.model, d.data, None, False)),
        "Learning curve": asking(lambda d: simulating.Learned(d.model, d.data, d.partition, d.scheme, None)),
        "Best of each family": best_of_each("uniform"),
        "Best of each family, skewed x": best_of_each("skewed"),
        "Remove a point and undo": undo,
        **file_jobs(folder),
    }
    for title, make in jobs.items():
        yield (
            title,
            *(median_ms(lambda work: work(), lambda make=make, n=n: [make(n)], 0.2, 5, perf_counter) for n in SIZES),
        )


def main(_):
    with tempfile.TemporaryDirectory() as folder:
        print_table("Other work, ms", ("Work", *(f"{n:,} points" for n in SIZES)), job_rows(Path(folder)))
