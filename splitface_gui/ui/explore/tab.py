"""Explore: the picture, the split face and the answers, from left to right."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from splitface_gui.drawing.answer_rows import CAVEAT
from splitface_gui.sources.samples import SMILING_SAMPLE
from splitface_gui.ui.actions import action, menu_button, tool_button
from splitface_gui.ui.explore.answer_panel import AnswerPanel
from splitface_gui.ui.explore.canvas import Canvas
from splitface_gui.ui.explore.draw.board import COLUMNS
from splitface_gui.ui.explore.exports import Exports
from splitface_gui.ui.explore.lesson_bar import LessonBar
from splitface_gui.ui.explore.paint_bar import PaintBar
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.explore.source_buttons import SourceButtons
from splitface_gui.ui.explore.split_view import SplitView
from splitface_gui.ui.explore.stand_banner import StandBanner
from splitface_gui.ui.explore.throttle import on_change
from splitface_gui.ui.explore.tools.panel import ToolPanel
from splitface_gui.ui.explore.transport import Transport
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.ui.notice import JobBar, Notice
from splitface_gui.ui.worker import Worker
from splitface_gui.workspace.lesson import Lesson
from splitface_gui.workspace.paint import Paint
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.settings import Settings
from splitface_gui.workspace.snapshot import TAGLINE, TITLES

_CONTROL_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space)
_STAND_COLUMNS = (35, 41, 24)  # percent of the width
_PRIVACY = "Nothing is recorded or sent, and nobody is recognised."


class ExploreTab(QWidget):
    """Joins the session to the threads that feed it, and to the widgets that show it."""

    presenting_wanted = Signal()

    def __init__(self, settings: Settings, setup: Setup, committee: str) -> None:
        super().__init__()
        self._worker = Worker(self)
        self.player = player = Player(self)
        self.session = session = Session(self._worker.submit, settings, setup, committee)
        self.lesson = Lesson(session)
        self._worker.answered.connect(lambda answer: session.answered(answer))
        player.opened.connect(lambda opened, stepped: session.opened(opened, stepped))
        player.opened.connect(lambda: self.lesson.source_opened())
        player.frame_changed.connect(self._pass_frame)
        session.freeze_wanted.connect(lambda: player.play(False))

        self.notice = Notice()
        self.sources = SourceButtons(self, player)
        self.exports = Exports(self, session, player, self.notice)
        self.canvas = Canvas(session, player)
        self.transport = Transport(self, player)
        self.paint_bar = PaintBar(self, session, self.canvas)
        self.split = SplitView(session)
        self.tools = ToolPanel(session)
        self.panel = AnswerPanel(session)
        self.lesson_bar = LessonBar(self.lesson, self.tools.buttons, self.sources)
        self.banner = StandBanner(session, self.sources.open_first_camera)
        self.titles = [label(title, "title") for title in TITLES]
        self.footer = label(TAGLINE, "muted")
        self.buttons = self._header_buttons()
        self._lay_out()
        self._add_keys()

        self.lesson.between_strokes = lambda: self.canvas.drag is None
        self.canvas.released.connect(lambda: self.lesson.check())
        self.panel.search.returnPressed.connect(self.canvas.setFocus)
        session.noticed.connect(lambda message: self.notice.say(message))
        for signal in (player.troubled, self.sources.download.failed):
            signal.connect(self.notice.say)
        player.recovered.connect(self.notice.withdraw)
        on_change(self, session, self._retitle)

    def _header_buttons(self) -> QWidget:
        """The Lesson, Present and Save buttons, which the window puts beside its tabs."""
        lesson = action(self, "Lesson", self.start_lesson, icon="lesson", tip="A guided tour of a minute or two")
        present = action(
            self, "Present", self.presenting_wanted.emit, "F5", "present", tip="For a stand or a projector"
        )
        stop = tool_button(self.exports.stop)
        stop.hide()
        self.exports.recorder.job.busy_changed.connect(stop.setVisible)
        save = menu_button(self, "Save", "export", self.exports.menu)
        return as_widget(row(tool_button(lesson), tool_button(present), save, stop, spacing=2))

    def _lay_out(self) -> None:
        downloading = JobBar(self.sources.download)
        downloading.text.setText("Downloading synthetic portraits: none shows a real person")
        self._transport_holder = as_widget(column(self.transport))
        self._key = as_widget(row(label("■ for", "yes"), label("■ against  ", "no")))
        contents: list[QLayout] = [
            column(self.titles[0], self.canvas, self._transport_holder, self.paint_bar, grows=self.canvas),
            column(row(self.titles[1], self._key, grows=self.titles[1]), self.split, self.tools, grows=self.split),
            column(self.titles[2], self.panel, grows=self.panel),
        ]
        columns = list(map(as_widget, contents))
        for widget in (*columns, *self.titles, self.footer):  # so that no change of words moves a column
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._columns = row(*columns, spacing=14)
        self._share_width()
        foot = row(self.footer, label(CAVEAT, "muted"), grows=self.footer)
        page = column(self.exports.bar, downloading, self._columns, foot, grows=self._columns)
        page.setContentsMargins(12, 8, 12, 5)
        self.setLayout(column(self.banner, self.lesson_bar, self.notice, page, grows=page, spacing=0))

    def _add_keys(self) -> None:
        action(self, "Previous answer", lambda: self.panel.answers.step(-1), "Up")
        action(self, "Next answer", lambda: self.panel.answers.step(1), "Down")
        action(self, "Pin the answer", self._pin, "P")
        action(self, "Search attributes", self.panel.search.setFocus, "Ctrl+F")
        action(self, "Frame the face", self.canvas.zoom_to_face, "F")
        action(self, "Show the whole picture", self.canvas.fit, "0")
        action(self, "Next tool", self.tools.step, "T")

    def _pass_frame(self) -> None:
        """Teach may play the source while Explore is hidden, and then it needs the cores."""
        if self.isVisible() or not self.player.playing:
            self.session.show(self.player.frame, self.player.playing)

    def _retitle(self) -> None:
        snapshot = self.session.snapshot
        for title, text in zip(self.titles, snapshot.titles if snapshot else TITLES, strict=True):
            title.setText(text)

    def _pin(self) -> None:
        if self.session.attribute:
            self.session.workspace.toggle_pin(self.session.attribute)

    def start_lesson(self) -> None:
        """Start the lesson on the smiling sample, with no paint. Undo brings the old paint back."""
        self.session.workspace.commit(Paint())
        self.panel.search.clear()
        self.player.open([str(SMILING_SAMPLE)])
        self.lesson.start()

    def present(self, presenting: bool) -> None:
        """The same three columns in large type, with the stand's banner in place of the finer controls."""
        if presenting:
            if self.lesson.step:
                self.lesson.end()
            self.exports.recorder.stop()
            self.banner.start()
        else:
            self.banner.stop()
        for widget in (self._transport_holder, self._key):
            widget.setVisible(not presenting)
        self.footer.setText(_PRIVACY if presenting else TAGLINE)
        self._share_width()
        self.canvas.zoom_to_face()
        self.canvas.setFocus()

    def _share_width(self) -> None:
        for number, percent in enumerate(_STAND_COLUMNS if self.session.presenting else COLUMNS):
            self._columns.setStretch(number, percent)

    def event(self, event: QEvent) -> bool:
        """A control that was reached with the Tab key keeps the keys that work it."""
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and event.key() in _CONTROL_KEYS:
            event.setAccepted(self.focusWidget() not in (self.canvas, self.panel.search))
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click anywhere takes the keys back from the search box."""
        self.canvas.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._pass_frame()
        self.canvas.setFocus()

    def shut_down(self) -> None:
        for part in (
            self.banner,
            self.exports,
            self.tools,
            self.sources.download,
            self.player,
            self._worker,
            self.notice,
        ):
            part.shut_down()
