"""A page that is built when it is first wanted, so that the window need not wait for its imports."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.ui.layout import column

Content = TypeVar("Content", bound=QWidget)


class LazyPage(QWidget, Generic[Content]):
    def __init__(self, build: Callable[[], Content]) -> None:
        super().__init__()
        self._build = build
        self.built: Content | None = None

    def content(self) -> Content:
        if self.built is None:
            self.built = self._build()
            self.setLayout(layout := column(self.built))
            self.built.show()
            layout.activate()
        return self.built

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.built is None:
            QTimer.singleShot(0, self, self._build_if_shown)

    def _build_if_shown(self) -> None:
        if self.isVisible():
            self.content()
