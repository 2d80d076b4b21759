"""The strip that says what is going on, what was done, or what went wrong."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QListWidget, QProgressBar

from splitface_gui.ui.labels import label
from splitface_gui.ui.lineup.parts import button, column, row


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.hide()
        self.text, self.problems = label(wrap=True), QListWidget()
        self.problems.setMaximumHeight(76)
        self.text.setMinimumWidth(1)  # a long path must not widen the window
        self.problems.setFrameShape(QFrame.Shape.NoFrame)
        self._bar = QProgressBar(textVisible=False)
        self.stop, self._close = button("Stop", lambda: self.stop.setEnabled(False)), button("Dismiss", self.hide)
        line = row(self.text, self._bar, self.stop, self._close)
        line.setStretch(0, 1)
        line.setStretch(1, 1)
        self.setLayout(column(line, self.problems))

    def _show(self, text: str, problems: Sequence[str] = (), working: bool = False, stoppable: bool = False) -> None:
        self.text.setText(text)
        self.problems.clear()
        self.problems.addItems(list(problems))
        self.problems.setVisible(bool(problems))
        self._bar.setValue(0)
        self._bar.setVisible(stoppable)
        self.stop.setEnabled(True)
        self.stop.setVisible(stoppable)
        self._close.setVisible(not working)
        self.setVisible(bool(text))

    def work(self, text: str, stoppable: bool = False) -> None:
        self._show(text, working=True, stoppable=stoppable)

    def progress(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def tell(self, text: str, problems: Sequence[str] = ()) -> None:
        self._show(text, problems)

    def warn(self, text: str) -> None:
        self._show(f"⚠  {text}")
