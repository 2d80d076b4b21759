"""The drawer of tools. Pressing the open tool's button shuts it."""

import importlib
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QSplitter, QStackedWidget, QWidget

from splitface_gui.ui.actions import action, menu_button, tool_button
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.saving import picture_of, saving_actions
from splitface_gui.workspace.lesson import DEGRADATION, WHERE, WHO_VOTED
from splitface_gui.workspace.session import Session

if TYPE_CHECKING:
    from splitface_gui.ui.explore.tools.tool import Tool

# Each tool's module and class. A module is imported when its tool first opens, so that launch need not wait for plots.
TOOLS = {
    WHO_VOTED: "votes.Votes",
    DEGRADATION: "degradation.Degradation",
    WHERE: "map_sheet.WhereItLooked",
    "Over time": "over_time.OverTime",
    "What flips it": "flips.Flips",
    "Every vote": "matrix.Matrix",
}
_ON_SHOW = 4  # the others are under More
_SHARE = 0.44  # of the height, until the user drags the edge
_LEAST_LINES = 15  # on opening; with fewer, a tool would have to scroll
_ANY_HEIGHT = 2**24 - 1


class Drawer(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._tools: dict[str, Tool] = {}
        self._open: str | None = None
        self._last = WHO_VOTED
        self._share = _SHARE
        self._actions = {title: action(self, title, partial(self._press, title), checked=False) for title in TOOLS}
        self.buttons = {title: tool_button(self._actions[title]) for title in list(TOOLS)[:_ON_SHOW]}
        self._saving = saving_actions(self, lambda: picture_of(self._tools[self._last].content))
        self._more = menu_button(self, "More", "", [*list(self._actions.values())[_ON_SHOW:], None, *self._saving])
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.setMinimumHeight(80)
        self._titles = row(*self.buttons.values(), self._more, None, margin=3, spacing=2)
        self.setLayout(column(self._titles, self._stack, grows=self._stack, spacing=0))
        session.changed.connect(self._follow)
        self._show()

    def open(self, title: str) -> "Tool":
        self._session.open_tool(title)
        return self._tools[title]

    def toggle(self) -> None:
        self._press(self._last)

    def _press(self, title: str) -> None:
        self._session.open_tool(None if title == self._open else title)

    def _follow(self) -> None:
        if self._session.tool != self._open:
            splitter = self.parentWidget()
            assert isinstance(splitter, QSplitter)
            if self._open:
                self._share = self.height() / splitter.height()
            self._open = self._session.tool
            self._show()
            wanted = max(round(self._share * splitter.height()), _LEAST_LINES * self.fontMetrics().height())
            height = wanted if self._open else self.maximumHeight()
            splitter.setSizes([splitter.height() - height, height])

    def _show(self) -> None:
        if title := self._open:
            self._last = title
            if title not in self._tools:
                module, name = TOOLS[title].split(".")
                self._tools[title] = getattr(importlib.import_module(f"{__package__}.{module}"), name)(self._session)
                scroll = QScrollArea(widgetResizable=True)  # on a small screen a tool scrolls, and is never clipped
                scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                scroll.setWidget(self._tools[title])
                self._stack.addWidget(scroll)
            self._stack.setCurrentIndex(list(self._tools).index(title))
        self._stack.setVisible(bool(title))
        self.setMaximumHeight(_ANY_HEIGHT if title else round(2.4 * self.fontMetrics().height()))
        for each, choice in self._actions.items():
            choice.setChecked(each == title)
        for saving in self._saving:
            saving.setEnabled(bool(title))

    def shut_down(self) -> None:
        for tool in self._tools.values():
            tool.shut_down()
