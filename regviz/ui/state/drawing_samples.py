"""Drawing a sample from the window. A large one is drawn beside it, so that it goes on painting."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from regviz.data.generators import Generator
from regviz.scene import edits, scenes
from regviz.scene.document import Document
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task

T = TypeVar("T")
_MOST_AT_ONCE = 200_000


def generated(parent: QWidget, document: Document, generator: Generator) -> Document:
    return _drawn(parent, generator, partial(edits.generate, document, generator))


def redraw(parent: QWidget, store: Store) -> None:
    store.apply("Redraw", lambda document: _drawn(parent, document.generator, partial(edits.redraw, document)))


def offer_shape(parent: QWidget, store: Store, shape: str) -> None:
    with store.telling_refusals():
        scene = _drawn(parent, store.document.generator, partial(scenes.with_shape, store.scene, shape))
        store.offer("Generate points", scene)


def _drawn(parent: QWidget, like: Generator | None, work: Callable[[], T]) -> T:
    return run_task(parent, "Generating points", work) if like and like.n > _MOST_AT_ONCE else work()
