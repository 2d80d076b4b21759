"""One comparison on screen, answered by key or by click."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from splitface_gui.lineup.attributes import ATTRIBUTES, LESS, MORE, SAME, UNKNOWN
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.parts import Portraits, button, centred

_KEYS = {
    LESS: (Qt.Key.Key_Left, Qt.Key.Key_1),
    SAME: (Qt.Key.Key_Down, Qt.Key.Key_2),
    MORE: (Qt.Key.Key_Right, Qt.Key.Key_3),
    UNKNOWN: (Qt.Key.Key_Up, Qt.Key.Key_4),
}
_ANSWERS = {key.value: answer for answer, keys in _KEYS.items() for key in keys}


def _is_undo(event: QKeyEvent) -> bool:
    return event.key() == Qt.Key.Key_Backspace or event.matches(QKeySequence.StandardKey.Undo)


class Question(QWidget):
    answered = Signal(int)
    undone = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.portraits, self.title, self.prompt = Portraits(), centred(role="heading"), centred(role="muted")
        self.buttons = {answer: button("", partial(self._give, answer)) for answer in _KEYS}
        self.undo = button("Undo", self.undone.emit)
        self.undo.setToolTip("Backspace")
        for number, widget in enumerate(self.buttons.values(), 1):
            widget.setToolTip(f"The arrow key, or {number}")
        self.title.setStyleSheet("font-size: 20px")
        self.setLayout(
            column(self.portraits, self.title, self.prompt, row(None, *self.buttons.values(), self.undo, None))
        )
        self.rest("")

    def ask(self, attribute: int, prompt: str, *faces: tuple[QImage | None, str]) -> None:
        words = ATTRIBUTES[attribute]
        self._show(words.title, prompt, words.less, words.more, True)
        self.portraits.show_faces(*faces)

    def rest(self, title: str, prompt: str = "") -> None:
        """There is nothing to answer."""
        self._show(title, prompt, "less", "more", False)
        self.portraits.show_faces()

    def _show(self, title: str, prompt: str, less: str, more: str, enabled: bool) -> None:
        self.title.setText(title)
        self.prompt.setText(prompt)
        texts = f"←  {less.capitalize()}", "↓  Same", f"→  {more.capitalize()}", "↑  Don't know"
        for widget, text in zip(self.buttons.values(), texts, strict=True):
            widget.setText(text)
            widget.setEnabled(enabled)
        for answer in (LESS, MORE):  # so that the buttons stay under the pointer from one question to the next
            self.buttons[answer].setMinimumWidth(self.fontMetrics().horizontalAdvance("→  More masculine") + 28)

    def _give(self, answer: int) -> None:
        self.setFocus()
        self.answered.emit(answer)

    def event(self, event: QEvent) -> bool:
        """These keys are the question's, even where the window has a shortcut on them."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            if _is_undo(event) or (plain and event.key() in _ANSWERS):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():  # a key held down would answer questions that nobody has seen
            return
        if _is_undo(event):
            self.undo.click()
        elif event.key() in _ANSWERS:
            self.buttons[_ANSWERS[event.key()]].click()
        else:
            super().keyPressEvent(event)
