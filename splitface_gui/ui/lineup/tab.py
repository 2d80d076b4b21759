"""The Line-up tab: the open gallery, changes to it, and the four pages that show it."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QFileDialog, QMenu, QPushButton, QStackedWidget, QWidget

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.lineup.albums import albums_in
from splitface_gui.lineup.attributes import shown
from splitface_gui.lineup.fitted import caution
from splitface_gui.lineup.gallery import SUFFIX, Gallery
from splitface_gui.lineup.sheets import export, import_comparisons
from splitface_gui.sources.photo import PHOTO_SUFFIXES
from splitface_gui.ui.dialogs import ask_folder, ask_open, ask_save
from splitface_gui.ui.job import Job, Progress
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, holding, row
from splitface_gui.ui.lineup.banner import Banner
from splitface_gui.ui.lineup.compare_page import ComparePage
from splitface_gui.ui.lineup.evaluate_page import EvaluatePage
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.parts import csv_to_open, name_label
from splitface_gui.ui.lineup.people_page import PeoplePage
from splitface_gui.ui.lineup.search_page import SearchPage
from splitface_gui.ui.lineup.welcome import Welcome

_EXPORTS = {"given": "Comparisons that people gave", "inferred": "Inferred comparisons", "ratings": "Ratings"}
_Report = tuple[str, Sequence[str]]  # what was done, and what could not be


class LineupTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.opened: OpenGallery | None = None
        self.job, self._stop = Job(self), threading.Event()
        self.people, self.compare, self.search, self.evaluate = (
            PeoplePage(),
            ComparePage(),
            SearchPage(),
            EvaluatePage(),
        )
        self._pages = {"People": self.people, "Compare": self.compare, "Search": self.search, "Evaluate": self.evaluate}
        self.notice, self.title, self._stack = Banner(), name_label("heading"), QStackedWidget()

        self.page_buttons, self._switch = {}, QButtonGroup(self)
        for number, (name, page) in enumerate(self._pages.items()):
            self.page_buttons[name] = QPushButton(name)
            self.page_buttons[name].setCheckable(True)
            self._switch.addButton(self.page_buttons[name], number)
            self._stack.addWidget(page)
            page.told.connect(self.notice.tell)
            page.failed.connect(self.notice.warn)
        self._stack.setCurrentIndex(self._stack.addWidget(Welcome(self._choose_new, self._choose_gallery)))

        self.menu = QMenu(self)
        self.menu.addAction("New from a folder of photos…", self._choose_new)
        self.menu.addAction("Open…", self._choose_gallery)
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
        self._bar = holding(row(*self.page_buttons.values(), self.title, self._gallery_button, grows=self.title))
        self._bar.setContentsMargins(10, 8, 10, 0)
        self._bar.hide()
        self.caution = label(caution(), "muted", wrap=True)
        self.caution.setContentsMargins(10, 0, 10, 8)
        self.setLayout(column(self._bar, self.notice, self._stack, self.caution, grows=self._stack, spacing=4))

        self._switch.idClicked.connect(self._turn_to)
        self.people.forget_asked.connect(self.forget)
        self.notice.stop.clicked.connect(self._stop.set)
        self.job.progressed.connect(self.notice.progress)
        self.job.busy_changed.connect(self._show_busy)
        self.job.succeeded.connect(self._show_outcome)
        self.job.failed.connect(self.notice.warn)

    def set_show_judgemental(self, show: bool) -> None:
        for page in self._pages.values():
            page.show_attributes(shown(show))

    def shut_down(self) -> None:
        for job in (self.job, *(page.job for page in self._pages.values())):
            job.shut_down()

    def open_gallery(self, path: Path) -> None:
        self.notice.work(f"Opening {path.name}…")
        self.job.start(lambda _: (OpenGallery(Gallery(path)), ("", [])))

    def add_photos(self, path: Path, places: Sequence[Path]) -> None:
        """Makes the gallery at `path` if there is none."""

        def build(progress: Progress) -> tuple[OpenGallery, _Report]:
            from splitface_gui.lineup.build import Builder  # loads the networks' libraries

            albums = albums_in(places)
            builder = Builder(Gallery(path, create=True))
            try:
                for done, _ in enumerate(builder.add(albums), 1):
                    progress(done / sum(len(album.photos) for album in albums))
                    if self._stop.is_set():
                        break
            except (SplitFaceError, OSError) as error:  # those added so far are saved, and must show
                builder.failures.insert(0, f"Stopped early: {describe(error)}")
            stopped = "Stopped; add the same photos again to go on. " if self._stop.is_set() else ""
            return OpenGallery(builder.gallery), (stopped + builder.summary(), builder.failures)

        self._stop.clear()
        self.notice.work("Reading photos…", stoppable=True)
        self.job.start(build)

    def forget(self, person: int) -> None:
        def change(gallery: Gallery) -> str:
            gallery.forget([person])
            return "Forgotten."

        self._change("Forgetting…", change)

    def _change(self, doing: str, change: Callable[[Gallery], str], reload: bool = True) -> None:
        if opened := self.opened:

            def work(_: Progress) -> tuple[OpenGallery, _Report]:
                done = change(opened.gallery)
                return OpenGallery(opened.gallery) if reload else opened, (done, [])

            self.notice.work(doing)
            self.job.start(work)

    def _show_busy(self, busy: bool) -> None:
        for widget in (self._bar, self._stack):
            widget.setEnabled(not busy)

    def _show_outcome(self, outcome: tuple[OpenGallery, _Report]) -> None:
        opened, report = outcome
        self.notice.tell(*report)
        if opened is not self.opened:
            is_another = self.opened is None or self.opened.gallery.path != opened.gallery.path
            self.opened, count = opened, len(opened.roster)
            self.title.setText(f"{opened.gallery.path.name}  ·  {count:,} {'person' if count == 1 else 'people'}")
            for page in self._pages.values():
                page.show_gallery(opened)
            self._bar.show()
            if is_another:
                self.page_buttons["People"].click()
        self._focus_page()

    def _focus_page(self) -> None:
        if page := self._stack.currentWidget():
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
