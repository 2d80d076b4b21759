"""The Explore tab's parts, laid out."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter, QWidget

from splitface_gui.sources.samples import SMILING_SAMPLE
from splitface_gui.ui.actions import action
from splitface_gui.ui.explore.attribute_panel import AttributePanel
from splitface_gui.ui.explore.canvas import Canvas
from splitface_gui.ui.explore.exports import Exports
from splitface_gui.ui.explore.lesson_bar import LessonBar
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.explore.presenter import Presenter
from splitface_gui.ui.explore.source_buttons import source_buttons
from splitface_gui.ui.explore.status import Status
from splitface_gui.ui.explore.toolbar import Toolbar
from splitface_gui.ui.explore.tools.drawer import Drawer
from splitface_gui.ui.explore.transport import Transport
from splitface_gui.ui.job import Job
from splitface_gui.ui.layout import column, holding
from splitface_gui.ui.notice import JobBar, Notice
from splitface_gui.ui.worker import Worker
from splitface_gui.workspace.lesson import CAMERA, Lesson
from splitface_gui.workspace.paint import Paint
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.settings import Settings

_CONTROL_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space)


class ExploreTab(QWidget):
    """Joins the session to the threads that feed it, and to the widgets that show it."""

    presenting_wanted = Signal()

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
        self.panel = AttributePanel(session)
        self.presenter = Presenter(session)
        self.drawer = Drawer(session)
        self.status = Status(self, session)
        self.exports = Exports(self, session, player, self.notice)
        self.transport = Transport(self, player)
        self.download = Job(self)
        sources = source_buttons(self, player, self.download)
        teach = action(self, "Lesson", self.start_lesson, icon="lesson", tip="A guided tour of a minute or two")
        present = action(self, "Present", self.presenting_wanted.emit, "F5", "present", tip="For a projector")
        self.toolbar = Toolbar(self, session, self.canvas, sources, self.exports, teach, present)
        self.lesson = Lesson(session)
        self.lesson.between_strokes = lambda: self.canvas.drag is None
        self.lesson_bar = LessonBar(
            self.lesson, {CAMERA: sources[1], **self.drawer.buttons}, self.exports.slide.trigger
        )
        self._lay_out()

        action(self, "Previous attribute", lambda: self.panel.step(-1), "Up")
        action(self, "Next attribute", lambda: self.panel.step(1), "Down")
        action(
            self,
            "Pin the attribute",
            self._pin,
            "P",
        )
        action(self, "Search attributes", self.panel.search.setFocus, "Ctrl+F")
        action(self, "Zoom to the face", self.canvas.zoom_to_face, "F")
        action(self, "Show the whole picture", self.canvas.fit, "0")
        action(self, "Show or hide the tools", self.drawer.toggle, "T")
        self.panel.search.returnPressed.connect(self.canvas.setFocus)
        self.canvas.released.connect(lambda: self.lesson.check())
        for signal in (session.noticed, player.troubled, self.download.failed):
            signal.connect(self.notice.say)
        player.recovered.connect(self.notice.withdraw)

    def _lay_out(self) -> None:
        downloading = JobBar(self.download)
        downloading.text.setText("Downloading synthetic portraits: none shows a real person")
        downloading.setContentsMargins(8, 4, 8, 4)
        picture = column(
            self.notice, self.exports.bar, downloading, self.canvas, self.transport, grows=self.canvas, spacing=0
        )
        levels = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=4)
        levels.addWidget(holding(picture))
        levels.addWidget(self.drawer)
        self._halves = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        self._halves.addWidget(levels)
        self._halves.addWidget(holding(column(self.panel, self.presenter)))
        self._halves.setStretchFactor(0, 1)
        self.presenter.hide()
        self.setLayout(column(self.toolbar, self.lesson_bar, self._halves, self.status, grows=self._halves, spacing=0))
        self.setFocusProxy(self.canvas)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere takes the keys back from the search box

    def _pin(self) -> None:
        if self.session.attribute:
            self.session.workspace.toggle_pin(self.session.attribute)

    def start_lesson(self) -> None:
        """On the smiling sample, with no paint. Undo brings the old paint back."""
        self.session.workspace.commit(Paint())
        self.player.open([str(SMILING_SAMPLE)])
        self.lesson.start()

    def present(self, presenting: bool) -> None:
        """Only the face and a few large rows. The keys and the brush work as ever."""
        if presenting and self.lesson.step:
            self.lesson.end()
        for part in (self.toolbar, self.drawer, self.status, self.panel):
            part.setVisible(not presenting)
        self.presenter.setVisible(presenting)
        self.session.changed.emit()
        self.canvas.setFocus()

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

    def resizeEvent(self, event: QEvent) -> None:
        self.fit_to_type()

    def fit_to_type(self) -> None:
        """The list of attributes is as wide as its words need, but leaves most of a small screen to the face."""
        share = (
            0.56 if self.presenter.isVisible() else min(32 * self.fontMetrics().height() / max(self.width(), 1), 0.44)
        )
        self._halves.setSizes([round((1 - share) * self.width()), round(share * self.width())])

    def shut_down(self) -> None:
        for part in (self.exports, self.drawer, self.download, self.player, self._worker, self.notice):
            part.shut_down()
