"""The Line-up tab: the open gallery, changes to it, and the pages that show it."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QButtonGroup, QFileDialog, QMenu, QPushButton, QSizePolicy, QStackedWidget, QWidget

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.lineup.albums import Album, albums_in
from splitface_gui.lineup.clues import topics_shown
from splitface_gui.lineup.csv_files import export, import_comparisons
from splitface_gui.lineup.fit import caution
from splitface_gui.lineup.gallery import SUFFIX, Gallery
from splitface_gui.lineup.recent import last_gallery, remember_gallery
from splitface_gui.lineup.sample import sample_albums, sample_path
from splitface_gui.plurals import counted
from splitface_gui.sources.photo import PHOTO_SUFFIXES
from splitface_gui.ui.dialogs import ask_folder, ask_open, ask_save
from splitface_gui.ui.job import Job, ProgressCallback
from splitface_gui.ui.labels import label, tooltip
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.ui.lineup.compare_page import ComparePage
from splitface_gui.ui.lineup.evaluate_page import EvaluatePage
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.people_page import PeoplePage
from splitface_gui.ui.lineup.search_page import SearchPage
from splitface_gui.ui.lineup.trial_page import TrialPage
from splitface_gui.ui.lineup.welcome import Welcome
from splitface_gui.ui.lineup.widgets import csv_to_open, name_label
from splitface_gui.ui.notice import JobBar, Notice

_EXPORTS = {"given": "Comparisons that people gave", "inferred": "Inferred comparisons", "ratings": "Ratings"}
_DOWNLOADING = 0.6  # Downloading takes roughly this fraction of the time to get the sample gallery.


class _Done(NamedTuple):
    opened: OpenGallery
    message: str = ""
    problems: Sequence[str] = ()


def _build(path: Path, albums: Sequence[Album], progress: ProgressCallback) -> _Done:
    from splitface_gui.lineup.build import Builder  # This import loads the networks' libraries.

    builder = Builder(Gallery(path, create=True))
    total = sum(len(album.photos) for album in albums)
    try:
        for done, _ in enumerate(builder.add(albums), 1):
            progress(done / total)
    except (SplitFaceError, OSError) as error:  # The photos added so far are saved, so they must be shown.
        builder.failures.insert(0, f"Stopped early: {describe(error)}")
    return _Done(OpenGallery(builder.gallery, progress), builder.summary(), builder.failures)


def _build_sample(progress: ProgressCallback) -> _Done:
    albums = sample_albums(lambda fraction: progress(_DOWNLOADING * fraction))
    done = _build(sample_path(), albums, lambda fraction: progress(_DOWNLOADING + (1 - _DOWNLOADING) * fraction))
    return done if done.problems else _Done(done.opened)


class LineupTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.opened: OpenGallery | None = None
        self.job = Job(self)
        self._lock = threading.Lock()  # A cancelled job may still be writing, and the next job must wait for it.
        self._changing: Path | None = None
        self.trial = TrialPage()
        self.search = SearchPage()
        self.people = PeoplePage()
        self.compare = ComparePage()
        self.evaluate = EvaluatePage()
        self._pages = {
            "Trial": self.trial,
            "Search": self.search,
            "People": self.people,
            "Compare": self.compare,
            "Evaluate": self.evaluate,
        }
        self.notice = Notice()
        self.notice.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # for a long path
        self.working = JobBar(self.job)
        self.working.setContentsMargins(10, 4, 10, 0)
        self.title = name_label("heading")
        self.welcome = Welcome(self.get_sample, self._choose_new, self._choose_gallery)
        self._stack = QStackedWidget()

        self.page_buttons = {}
        self._switch = QButtonGroup(self)
        for number, (name, page) in enumerate(self._pages.items()):
            self.page_buttons[name] = QPushButton(name)
            self.page_buttons[name].setCheckable(True)
            self._switch.addButton(self.page_buttons[name], number)
            self._stack.addWidget(page)
            page.told.connect(partial(self._tell, briefly=True))
            page.failed.connect(self._warn)
        self._stack.setCurrentIndex(self._stack.addWidget(self.welcome))

        self.menu = QMenu(self)
        self.menu.addAction("New from a folder of photos…", self._choose_new)
        self.menu.addAction("Open…", self._choose_gallery)
        self.menu.addAction("Get the sample gallery (49 MB)", self.get_sample)
        self.menu.addSeparator()
        self.menu.addAction("Add a folder of photos…", self._choose_folder)
        self.menu.addAction("Add photos…", self._choose_photos)
        self.menu.addSeparator()
        self.menu.addAction("Import comparisons…", self._choose_import)
        self.exports = self.menu.addMenu("Export")
        for what, text in _EXPORTS.items():
            self.exports.addAction(f"{text}…", partial(self._choose_export, what))
        self._gallery_button = QPushButton("Gallery")
        self._gallery_button.setMenu(self.menu)

        self.title.setIndent(12)
        self._bar = as_widget(row(*self.page_buttons.values(), self.title, self._gallery_button, grows=self.title))
        self._bar.setContentsMargins(10, 8, 10, 0)
        self._bar.hide()
        self.caution = label(caution(), "muted", wrap=True)
        self.caution.setContentsMargins(10, 0, 10, 8)
        self.setLayout(
            column(self._bar, self.working, self.notice, self._stack, self.caution, grows=self._stack, spacing=4)
        )

        self._switch.idClicked.connect(self._turn_to)
        self.people.forget_asked.connect(self.forget)
        self.working.cancel.clicked.connect(self._show_what_was_saved)
        self.job.busy_changed.connect(self._show_busy)
        self.job.succeeded.connect(self._show_outcome)
        self.job.failed.connect(self._warn)
        if path := last_gallery():
            self.open_gallery(path)

    def set_show_judgemental(self, show: bool) -> None:
        for page in self._pages.values():
            page.show_topics(topics_shown(show))

    def shut_down(self) -> None:
        self.trial.countdown.stop()
        for job in (self.job, *(page.job for page in self._pages.values())):
            job.shut_down()
        self.notice.shut_down()

    def open_gallery(self, path: Path, message: str = "") -> None:
        self._start("Opening the gallery…", lambda progress: _Done(OpenGallery(Gallery(path), progress), message))

    def add_photos(self, path: Path, places: Sequence[Path]) -> None:
        """Add photos to the gallery at `path`, which is created if it does not exist."""
        self._start("Reading photos…", lambda progress: _build(path, albums_in(places), progress), path)

    def get_sample(self) -> None:
        self._start("Getting the sample gallery…", _build_sample, sample_path())

    def forget(self, person: int) -> None:
        def change(gallery: Gallery) -> str:
            gallery.forget([person])
            return "Forgotten."

        self._change("Forgetting…", change)

    def _change(self, doing: str, change: Callable[[Gallery], str], reload: bool = True) -> None:
        if opened := self.opened:

            def work(progress: ProgressCallback) -> _Done:
                message = change(opened.gallery)
                return _Done(OpenGallery(opened.gallery, progress) if reload else opened, message)

            self._start(doing, work, opened.gallery.path if reload else None)

    def _start(self, doing: str, work: Callable[[ProgressCallback], _Done], changing: Path | None = None) -> None:
        def in_turn(progress: ProgressCallback) -> _Done:
            with self._lock:
                return work(progress)

        self._changing = changing
        self._tell("")
        self.working.text.setText(doing)
        self.job.start(in_turn)

    def _show_what_was_saved(self) -> None:
        if self._changing and self._changing.is_file():
            self.open_gallery(self._changing, "Stopped. What was done so far is saved; do the same again to go on.")

    def _tell(self, message: str, problems: Sequence[str] = (), briefly: bool = False) -> None:
        more = ["Point here for more."] if len(problems) > 2 else []
        self.notice.say("\n".join([message, *problems[:2], *more]), briefly)
        self.notice.setToolTip(tooltip(*problems[:40]) if more else "")

    def _warn(self, message: str) -> None:
        self._tell(f"⚠  {message}")

    def _show_busy(self, busy: bool) -> None:
        for widget in (self._bar, self._stack):
            widget.setEnabled(not busy)

    def _show_outcome(self, done: _Done) -> None:
        opened = done.opened
        self._tell(done.message, done.problems, briefly=opened is self.opened)  # A message about a change stays up.
        if opened is not self.opened:
            path = opened.gallery.path
            is_another = self.opened is None or self.opened.gallery.path != path
            self.opened = opened
            self.title.setText(f"{path.stem}  ·  {counted(len(opened.roster), 'person', 'people')}")
            for page in self._pages.values():
                page.show_gallery(opened)
            self._bar.show()
            if is_another:
                remember_gallery(path)
                self.page_buttons["Trial" if path == sample_path() else "People"].click()
        self._focus_page()

    def _focus_page(self) -> None:
        if self.isVisible() and (page := self._stack.currentWidget()):
            page.setFocus()

    def _turn_to(self, number: int) -> None:
        self._stack.setCurrentIndex(number)
        self._focus_page()
        if self.compare.changed and self._stack.currentWidget() is not self.compare:
            self._change("Updating the ratings…", lambda _: "")

    def _choose_new(self) -> None:
        if folder := ask_folder(self, "Choose the folder of photos"):
            suggestion = folder + SUFFIX
            # A gallery that is already there is extended, never replaced.
            name, _ = QFileDialog.getSaveFileName(
                self,
                "Keep the gallery as",
                suggestion,
                f"Galleries (*{SUFFIX})",
                options=QFileDialog.Option.DontConfirmOverwrite,
            )
            if name:
                self.add_photos(Path(name if Path(name).suffix else name + SUFFIX), [Path(folder)])

    def _choose_gallery(self) -> None:
        if names := ask_open(self, "Open a gallery", "Galleries", [SUFFIX, ".db", ".sqlite"]):
            self.open_gallery(Path(names[0]))

    def _choose_folder(self) -> None:
        if self.opened and (folder := ask_folder(self, "Choose the folder of photos")):
            self.add_photos(self.opened.gallery.path, [Path(folder)])

    def _choose_photos(self) -> None:
        if self.opened and (
            names := ask_open(self, "Choose a photo for each person", "Photos", sorted(PHOTO_SUFFIXES))
        ):
            self.add_photos(self.opened.gallery.path, [Path(name) for name in names])

    def _choose_import(self) -> None:
        if path := csv_to_open(self, "Import comparisons"):
            self._change("Importing…", partial(import_comparisons, path))

    def _choose_export(self, what: str) -> None:
        if self.opened and (
            path := ask_save(self, "Export", f"{self.opened.gallery.path.stem}-{what}", {".csv": "CSV"})
        ):

            def write(gallery: Gallery) -> str:
                export(gallery, what, path)
                return f"Saved {path}."

            self._change("Exporting…", write, reload=False)
