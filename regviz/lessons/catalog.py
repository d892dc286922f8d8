"""The built-in lessons. A new one is one file, resources/lessons/TOPIC/NN-SLUG.regviz-lesson."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from regviz.assets import RESOURCES
from regviz.errors import InputError
from regviz.lessons import SUFFIX, TOPICS
from regviz.lessons.files import load_lesson, read_heading
from regviz.lessons.lesson import Lesson


@dataclass(frozen=True)
class LessonEntry:
    slug: str
    topic: str
    title: str
    summary: str
    path: Path


@cache
def catalog() -> dict[str, LessonEntry]:
    """By slug, in teaching order."""
    entries = {}
    for topic in TOPICS:
        for path in sorted((RESOURCES / "lessons" / topic).glob(f"*{SUFFIX}")):
            slug, heading = path.stem.partition("-")[2], read_heading(path)
            entries[slug] = LessonEntry(slug, topic, heading.title, heading.summary, path)
    return entries


def built_in(slug: str) -> Lesson:
    if slug not in catalog():
        raise InputError(f"There is no lesson '{slug}'. The lessons are {', '.join(catalog())}.")
    return load_lesson(catalog()[slug].path)
