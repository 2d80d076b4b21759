"""The Explore tab's parts, laid out."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter, QWidget

from splitface_gui.ui.actions import action
from splitface_gui.ui.explore.attribute_panel import AttributePanel
from splitface_gui.ui.explore.canvas import Canvas
from splitface_gui.ui.explore.exports import Exports
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.explore.status import Status
from splitface_gui.ui.explore.toolbar import Toolbar
from splitface_gui.ui.explore.tools.drawer import Drawer
from splitface_gui.ui.explore.transport import Transport
from splitface_gui.ui.layout import column, holding
from splitface_gui.ui.notice import Notice
from splitface_gui.ui.worker import Worker
from splitface_gui.workspace.responder import Setup
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.settings import Settings

_CONTROL_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space)


class ExploreTab(QWidget):
    """Joins the session to the threads that feed it, and to the widgets that show it."""

    def __init__(self, settings: Settings, setup: Setup, committee: str) -> None:
        super().__init__()
        self._worker = Worker(self)
        self.player = player = Player(self)
        self.session = session = Session(self._worker.submit, settings, setup, committee)
        self._worker.answered.connect(lambda answer: session.answered(answer))
        player.opened.connect(lambda opened, stepped: session.opened(opened, stepped))
        player.frame_changed.connect(lambda: session.show(player.frame, player.playing))
        session.freeze_wanted.connect(lambda: player.play(False))
        self.notice = Notice()
        self.canvas = Canvas(session, player)
        self.panel, self.lab, self.status = AttributePanel(session), Drawer(session), Status(session)
        self.exports, self.transport = Exports(self, session, player, self.notice), Transport(self, player)
        toolbar = Toolbar(self, session, player, self.canvas, self.exports)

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
        session.noticed.connect(self.notice.say)
        player.troubled.connect(self.notice.say)
        player.recovered.connect(self.notice.withdraw)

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
        if self.session.attribute:
            self.session.workspace.toggle_pin(self.session.attribute)

    def shut_down(self) -> None:
        for part in (self.exports, self.lab, self.player, self._worker, self.notice):
            part.shut_down()
