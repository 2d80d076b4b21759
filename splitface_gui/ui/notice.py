"""One line for messages, and for the progress of an export."""

import logging

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from splitface_gui.ui.actions import action, push_button, tool_button
from splitface_gui.ui.job import Job
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import row


class Notice(QFrame):
    """A line for messages. It also shows what the package logs, such as why a GPU goes unused."""

    _logged = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = tool_button(action(self, "Dismiss", lambda: self.say(""), icon="close"), text=False)
        self.setLayout(row(self.text, close, grows=self.text, margin=6))
        self.hide()
        self._fading = QTimer(self, singleShot=True, interval=5000)
        self._fading.timeout.connect(lambda: self.say(""))
        self._logged.connect(self.say)
        self._handler = logging.Handler()
        self._handler.emit = lambda record: self._logged.emit(record.getMessage(), record.levelno < logging.WARNING)  # type: ignore[method-assign]
        logging.getLogger("splitface_gui").addHandler(self._handler)

    def say(self, message: str, briefly: bool = False) -> None:
        self.text.setText(message)
        self.setVisible(bool(message))
        if briefly:
            self._fading.start()
        else:
            self._fading.stop()

    def withdraw(self, message: str) -> None:
        if self.text.text() == message:
            self.say("")

    def shut_down(self) -> None:
        logging.getLogger("splitface_gui").removeHandler(self._handler)


class JobBar(QFrame):
    """A job's progress and its Cancel button, on show while it runs."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.text, self._bar = label(), QProgressBar(maximum=1000, textVisible=False)
        self.cancel = push_button("Cancel", job.cancel)
        self.setLayout(row(self.text, self._bar, self.cancel, grows=self._bar))
        self.hide()
        job.busy_changed.connect(self._show)
        job.progressed.connect(self._advance)

    def _show(self, busy: bool) -> None:
        self._bar.setValue(0)
        self.setVisible(busy)

    def _advance(self, fraction: float) -> None:
        self._bar.setValue(round(1000 * fraction))
