"""Everything that Find a feature can find, and how words are matched to it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from regviz.models.catalog import CATALOG
from regviz.models.loss import LOSSES
from regviz.scene import columns, edits
from regviz.ui.state.store import Store
from regviz.ui.widgets.menus import Command, Item, Menu
from regviz.validation.splits import SCHEMES, Given


class Feature(NamedTuple):
    command: Command
    place: str  # the way to it without searching

    @property
    def title(self) -> str:
        live = self.command.live_title
        return _plain(live() if live else self.command.title)

    @property
    def text(self) -> str:
        return f"{self.title} {self.place} {self.command.tip}"


def features(store: Store, menus: Sequence[Menu]) -> list[Feature]:
    return list(_within([*_left_column(store), *menus], ()))


def matching(found: Sequence[Feature], typed: str) -> list[Feature]:
    """Each typed word must begin one of a feature's. The best have them together, and in a short title."""
    wanted = _words(typed)
    phrase = f" {' '.join(wanted)}"

    def begun(text: str) -> int:
        words = _words(text)
        return sum(any(word.startswith(start) for word in words) for start in wanted)

    def rank(feature: Feature) -> tuple[object, ...]:
        apart = phrase not in " ".join(["", *_words(feature.text)])
        # A lesson or an export is named after a feature, and the feature is what was meant.
        namesake = feature.command.name.startswith(("lesson-", "playlist-", "export-"))
        return _words(feature.title) != wanted, apart, -begun(feature.title), namesake, len(feature.title)

    return sorted((each for each in found if begun(each.text) == len(wanted)), key=rank) if wanted else list(found)


def _within(items: Sequence[Item], way: tuple[str, ...]) -> Iterator[Feature]:
    for item in items:
        if isinstance(item, Command):
            yield Feature(item, " > ".join(way))
        elif item is not None and (item.enabled is None or item.enabled()):
            yield from _within(item.items() if callable(item.items) else item.items, (*way, _plain(item.title)))


def _left_column(store: Store) -> list[Menu]:
    def choose_model(name: str) -> None:
        store.apply("Choose model", partial(edits.choose_model, name=name))

    def choose_loss(name: str) -> None:
        store.apply("Change loss", lambda d: edits.set_model(d, d.model.with_value("loss", name)))

    def choose_scheme(name: str) -> None:
        store.apply("Choose validation", lambda d: columns.with_split(d, SCHEMES[name]()))

    def has_loss() -> bool:
        return "loss" in store.document.model.params()

    # fmt: off
    return [
        Menu("models", "Model", [
            Command(f"model-{name}", entry.title, partial(choose_model, name), tip=f"{entry.summary}.")
            for name, entry in CATALOG.items()]),
        Menu("losses", "Loss", [
            Command(f"loss-{name}", f"{title} loss", partial(choose_loss, name), enabled=has_loss,
                    tip="Least squares." if name == "squared" else "A robust fit of a line or a basis model.")
            for name, title in LOSSES.items()]),
        Menu("schemes", "Validation", [
            Command(f"scheme-{name}", kind.title, partial(choose_scheme, name), tip="A kind of cross-validation (CV).")
            for name, kind in SCHEMES.items() if not issubclass(kind, Given)]),
    ]
    # fmt: on


def _plain(title: str) -> str:
    return re.sub("&(.)", r"\1", title).removesuffix("…")


def _words(text: str) -> list[str]:
    """Q–Q is also qq, and British and American spellings meet."""
    spelt = re.sub("[’']", "", text.casefold()).replace("our", "or").replace("iz", "is")
    return re.findall(r"\w+", re.sub(r"\b(\w)[–-](\w)\b", r"\1\2", spelt))
