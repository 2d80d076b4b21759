"""What the tab expects of each of its pages."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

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
        """Another gallery, or the same one after a change."""
        self.opened = opened
        self.refresh()

    @property
    def attributes(self) -> list[int]:
        return [topic for topic in self.topics if topic in ATTRIBUTE_TOPICS]

    def show_topics(self, topics: list[int]) -> None:
        self.topics = topics
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError
