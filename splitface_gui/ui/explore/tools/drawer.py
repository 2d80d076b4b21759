"""The drawer of tools. Clicking the open tool's tab shuts it."""

import importlib
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from splitface_gui.ui.layout import column
from splitface_gui.ui.lazy import LazyPage
from splitface_gui.workspace.session import Session

if TYPE_CHECKING:
    from splitface_gui.ui.explore.tools.tool import Tool

# Each tool's module and class, and its height in lines of text.
TOOLS = {
    "Why": ("why", "Why", 12),
    "Over time": ("time_plot", "TimePlot", 12),
    "Sweep": ("sweep", "SweepTool", 14),
    "What changed": ("changes", "Changes", 12),
    "Predictors": ("matrix", "Matrix", 19),
    "Test the map": ("map_tests", "MapTests", 12),
}
_MAX_SHARE = 0.38  # of the screen's height


class Drawer(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tabs, self._stack = QTabBar(expanding=False, drawBase=False), QStackedWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._pages = {title: LazyPage(partial(self._build, title)) for title in TOOLS}
        for title, page in self._pages.items():
            self.tabs.addTab(title)
            self._stack.addWidget(page)
        self.setLayout(column(self.tabs, self._stack, spacing=0))
        self.tabs.tabBarClicked.connect(
            lambda index: self._stack.setVisible(index != self.tabs.currentIndex() or self._stack.isHidden())
        )
        self.tabs.currentChanged.connect(self._turn)
        self._turn()

    def _build(self, title: str) -> "Tool":
        module, name, _ = TOOLS[title]
        return getattr(importlib.import_module(f"{__package__}.{module}"), name)(self._session)

    def _turn(self) -> None:
        self._stack.setCurrentIndex(self.tabs.currentIndex())
        wanted = TOOLS[self.tabs.tabText(self.tabs.currentIndex())][2] * self.fontMetrics().height()
        self._stack.setFixedHeight(round(min(wanted, _MAX_SHARE * self.screen().size().height())))

    def open(self, title: str) -> "Tool":
        self.tabs.setCurrentIndex(list(TOOLS).index(title))
        self._stack.show()
        return self._pages[title].content()

    def toggle(self) -> None:
        self._stack.setVisible(self._stack.isHidden())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._turn()

    def shut_down(self) -> None:
        for page in self._pages.values():
            if page.built:
                page.built.shut_down()
