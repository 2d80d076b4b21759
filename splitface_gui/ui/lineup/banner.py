"""The strip that says what is going on, what was done, or what went wrong."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QListWidget, QProgressBar, QSizePolicy

from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.parts import button


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.hide()
        self.text, self.problems = label(wrap=True), QListWidget()
        self.text.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred
        )  # a long path must not widen the window
        self.problems.setFrameShape(QFrame.Shape.NoFrame)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(320)
        self.stop, self._close = button("Stop", lambda: self.stop.setEnabled(False)), button("Dismiss", self.hide)
        self.setLayout(
            column(row(self.text, self._bar, self.stop, self._close, grows=self.text), self.problems, margin=8)
        )

    def _show(self, text: str, problems: Sequence[str] = (), working: bool = False, stoppable: bool = False) -> None:
        self.text.setText(text)
        self.problems.clear()
        self.problems.addItems(list(problems))
        self.problems.setFixedHeight(min(len(problems), 4) * max(self.problems.sizeHintForRow(0), 0) + 4)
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
