"""The Explore tab's parts, laid out."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter, QWidget

from splitface_gui.ui.actions import action
from splitface_gui.ui.explore.attribute_panel import AttributePanel
from splitface_gui.ui.explore.canvas import Canvas
from splitface_gui.ui.explore.explorer import Explorer
from splitface_gui.ui.explore.exports import Exports
from splitface_gui.ui.explore.status import Status
from splitface_gui.ui.explore.toolbar import Toolbar
from splitface_gui.ui.explore.tools.drawer import Drawer
from splitface_gui.ui.explore.transport import Transport
from splitface_gui.ui.layout import column, holding
from splitface_gui.ui.notice import Notice

_CONTROL_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space)


class ExploreTab(QWidget):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__()
        self.explorer, self.notice, self.canvas = explorer, Notice(), Canvas(explorer)
        self.panel, self.lab, self.status = AttributePanel(explorer), Drawer(explorer), Status(explorer)
        self.exports, self.transport = Exports(self, explorer, self.notice), Transport(self, explorer.player)
        toolbar = Toolbar(self, explorer, self.canvas, self.exports)

        stage = column(
            self.notice, self.exports.bar, self.canvas, self.transport, self.lab, grows=self.canvas, spacing=0
        )
        self._halves = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        self._halves.addWidget(holding(stage))
        self._halves.addWidget(self.panel)
        self._halves.setStretchFactor(0, 1)
        self.setLayout(column(toolbar, self._halves, self.status, grows=self._halves, spacing=0))
        self.setFocusProxy(self.canvas)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere takes the keys back from the search box

        action(self, "Previous attribute", lambda: self.panel.step(-1), "Up")
        action(self, "Next attribute", lambda: self.panel.step(1), "Down")
        action(self, "Pin the attribute", self._pin, "P")
        action(self, "Search attributes", self.panel.search.setFocus, "Ctrl+F")
        action(self, "Zoom to the face", self.canvas.zoom_to_face, "F")
        action(self, "Show the whole picture", self.canvas.fit, "0")
        action(self, "Show or hide the tools", self.lab.toggle, "T")
        self.panel.search.returnPressed.connect(self.canvas.setFocus)
        explorer.noticed.connect(self.notice.say)
        explorer.player.recovered.connect(self.notice.withdraw)

    def event(self, event: QEvent) -> bool:
        """A control that was reached with the Tab key keeps the keys that work it."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in _CONTROL_KEYS
        ):
            event.setAccepted(self.focusWidget() not in (self.canvas, self.panel.search))
            return True
        return super().event(event)

    def fit_to_type(self) -> None:
        """The list of attributes is as wide as its words need, but leaves most of a small screen to the face."""
        width = min(26 * self.fontMetrics().height(), max(440, self.window().width() // 3))
        self._halves.setSizes([max(self.width() - width, 1), width])

    def _pin(self) -> None:
        if self.explorer.attribute:
            self.explorer.workspace.toggle_pin(self.explorer.attribute)
            self.explorer.edited()

    def shut_down(self) -> None:
        for part in (self.exports, self.lab, self.explorer, self.notice):
            part.shut_down()
