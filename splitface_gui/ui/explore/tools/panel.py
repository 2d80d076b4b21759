"""The panel under the tiles. It shows the vote, or one of the tools that look further into the chosen answer."""

import functools
import importlib

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QWidget

from splitface_gui.ui.actions import action, tool_button
from splitface_gui.ui.explore.draw import vote
from splitface_gui.ui.explore.draw.shapes import unit_of
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.explore.tools.vote_view import VoteView
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.ui.saving import offer_saving
from splitface_gui.workspace.session import MAPS, OVER_TIME, SWEEP, TEST, VOTE, Session

# Each tool's module and class. A module is imported when its tool first opens, so that launch need not wait for plots.
TOOLS = {
    SWEEP: "sweep_plot.SweepPlot",
    MAPS: "both_maps.BothMaps",
    TEST: "map_tests.MapTests",
    OVER_TIME: "over_time.OverTime",
}
_HEIGHTS = {VOTE: vote.HEIGHT, SWEEP: 15.5, MAPS: 14.5, TEST: vote.HEIGHT, OVER_TIME: vote.HEIGHT}  # in units
_VERDICT_ALONE = vote.TITLE + 1.2


class ToolPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setObjectName("card")
        self.vote = VoteView(session)
        offer_saving(self.vote)
        self.pages: dict[str, QWidget] = {VOTE: self.vote}
        tabs = QActionGroup(self)
        self.buttons = {
            title: tool_button(
                tabs.addAction(action(self, title, functools.partial(session.open_tool, title), checked=False))
            )
            for title in (VOTE, *TOOLS)
        }
        self._tabs = as_widget(row(*self.buttons.values(), None, spacing=2))
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._stack.addWidget(self.vote)
        self.setLayout(column(self._stack, self._tabs, margin=6, spacing=2))
        session.changed.connect(self.refresh)
        self.refresh()

    def step(self) -> None:
        """Open the next tool."""
        titles = [title for title, button in self.buttons.items() if not button.isHidden()]
        self._session.open_tool(titles[(titles.index(self._session.tool) + 1) % len(titles)])

    def refresh(self) -> None:
        session = self._session
        title = VOTE if session.presenting else session.tool
        if title not in self.pages:
            module, name = TOOLS[title].split(".")
            self.pages[title] = getattr(importlib.import_module(f"{__package__}.{module}"), name)(session)
            self._stack.addWidget(self.pages[title])
        self._stack.setCurrentWidget(self.pages[title])
        self._stack.setFixedHeight(round(unit_of(self) * (_VERDICT_ALONE if session.presenting else _HEIGHTS[title])))
        self.buttons[title].defaultAction().setChecked(True)
        self.buttons[OVER_TIME].setVisible(title == OVER_TIME or bool(session.frame and session.frame.time is not None))
        self._tabs.setVisible(not session.presenting)

    def shut_down(self) -> None:
        for page in self.pages.values():
            if isinstance(page, Tool):
                page.shut_down()
