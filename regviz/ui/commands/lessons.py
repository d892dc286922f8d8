"""The Lessons menu. The lessons themselves are read only when a topic is opened."""

from functools import partial

from regviz.lessons import TOPICS
from regviz.ui.files.exporting import Exports
from regviz.ui.lessons.keys import KEYS
from regviz.ui.lessons.school import School
from regviz.ui.state.store import Store
from regviz.ui.widgets.menus import Command, Item, Menu


def lessons_menu(store: Store, school: School, exports: Exports) -> Menu:
    def start(slug: str) -> None:
        school.classroom.open_built_in(slug)

    def topic(name: str) -> list[Item]:
        from regviz.lessons.catalog import catalog

        entries = (entry for entry in catalog().values() if entry.topic == name)
        return [Command(f"lesson-{e.slug}", e.title, partial(start, e.slug), tip=e.summary) for e in entries]

    def playlists() -> list[Item]:
        from regviz.lessons.playlists import built_in_playlists

        found = built_in_playlists().items()
        return [Command(f"playlist-{slug}", p.title, partial(start, slug), tip=p.summary) for slug, p in found]

    def in_lesson() -> bool:
        return store.state.staging.in_lesson

    def handout() -> None:
        from regviz.lessons.playlists import Playlist

        playing = [Playlist("", (school.classroom.lesson,)), school.classroom.playlist] if judging() else []
        exports.handout(playing[:1] + [playlist for playlist in playing[1:] if playlist.title])

    def judging() -> bool:
        return in_lesson() and not school.in_homework

    def pressing(name: str, title: str, key: str) -> Command:
        enabled = judging if key in ("CHECK", "ANSWER") else in_lesson
        return Command(name, title, partial(school.press, key), KEYS[key], enabled=enabled)

    # fmt: off
    return Menu("lessons", "&Lessons", (
        Command("gallery", "Lessons", lambda: school.gallery.present(), "Ctrl+L", icon="graduation-cap",
                tip="Guided lessons, with questions that check themselves.", live_title=lambda: "&Gallery…"),
        None,
        Menu("playlists", "Pla&ylists", playlists),
        *(Menu(f"topic-{name}", title, partial(topic, name)) for name, title in TOPICS.items()),
        None,
        pressing("step-next", "&Next step", "NEXT"),
        pressing("step-back", "&Previous step", "PREVIOUS"),
        Menu("in-lesson", "&In this lesson", (
            Command("step-focus", "Go &to the card", lambda: school.classroom.card.take_focus(), "F6",
                    enabled=in_lesson),
            pressing("step-check", "&Check the answer", "CHECK"),
            pressing("step-hint", "&Hint", "HINT"),
            pressing("step-answer", "Show the &answer", "ANSWER"),
            pressing("step-restart", "&Restart the step", "RESTART"),
            Command("lesson-afresh", "Start the lesson a&fresh", lambda: school.classroom.start_afresh(),
                    enabled=judging, tip="Forget your answers to this lesson."),
        )),
        Command("leave-lesson", "&Leave the lesson", lambda: school.classroom.leave(), KEYS["LEAVE"],
                enabled=in_lesson),
        None,
        Command("export-handout", "Export a hando&ut…", handout,
                tip="Save a lesson or a playlist as a PDF worksheet, or as its answer key."),
        Command("write-lesson", "&Write a lesson…", lambda: school.editor.present(), "Ctrl+Shift+L",
                tip="Capture scenes as steps, add text and questions, and save one file for your students."),
        Command("capture-step", "Capture this &scene as a step", lambda: school.editor.capture(), "Ctrl+Shift+K",
                tip="Add what the window shows to the lesson that you are writing."),
        Command("make-playlist", "&Make a playlist…", lambda: school.playlist_editor.present(),
                tip="Put lessons in the order of your lecture, and save them as one file."),
        None,
        Menu("homework", "H&omework", (
            Command("assign", "&Assign a lesson…", school.assign,
                    tip="Save a lesson without its answers, for students to work on at home."),
            Command("grade", "&Grade hand-ins…", lambda: school.office.grade(with_names=True),
                    tip="Turn a folder or a zip of hand-ins into a gradebook."),
            Command("class-answers", "&Show the class its answers…", lambda: school.office.grade(with_names=False),
                    tip="Everyone’s sketches, numbers and choices on the projector, without names."),
            None,
            Command("hand-in", "&Hand in…", lambda: school.study.hand_in(), enabled=lambda: school.in_homework,
                    tip="Save your answers to this assignment as one file, for your course site."),
        )),
    ))
    # fmt: on
