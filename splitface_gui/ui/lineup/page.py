"""The base class of the tab's pages."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS, topics_shown
from splitface_gui.ui.job import Job
from splitface_gui.ui.lineup.open_gallery import OpenGallery


class GalleryPage(QWidget):
    told = Signal(str)
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.opened: OpenGallery | None = None
        self.topics = topics_shown(False)
        self.job = Job(self)
        self.job.failed.connect(self.failed)

    def show_gallery(self, opened: OpenGallery) -> None:
        """Show another gallery, or the same one after a change."""
        self.opened = opened
        self.refresh()

    @property
    def attributes(self) -> list[int]:
        return [topic for topic in self.topics if topic in ATTRIBUTE_TOPICS]

    def show_topics(self, topics: list[int]) -> None:
        self.topics = topics
        self.refresh()

    @contextmanager
    def reporting(self, success: str = "", failure: str = "") -> Iterator[None]:
        """Tell the user how a file operation ended. `failure` goes before the cause of an error."""
        try:
            yield
        except (SplitFaceError, OSError) as error:
            self.failed.emit(f"{failure} {describe(error)}".strip())
        else:
            if success:
                self.told.emit(success)

    def go_to(self, steps: QStackedLayout, step: QWidget, focus: QWidget | None = None) -> None:
        steps.setCurrentWidget(step)
        self.setFocusProxy(focus or step)
        if self.isVisible():
            self.setFocus()

    def refresh(self) -> None:
        raise NotImplementedError
