"""One question on screen, answered by key or by click."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QSizePolicy, QWidget

from splitface_gui.lineup.attributes import ATTRIBUTES, NUM_ATTRIBUTES, UNKNOWN
from splitface_gui.lineup.clues import NO, YES
from splitface_gui.lineup.interview import Interview
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.ui.lineup.mosaic import Mosaic
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.phrases import as_titled, title_of
from splitface_gui.ui.lineup.portraits import CaptionedImage, Portraits, zoomed
from splitface_gui.ui.lineup.widgets import button, centred

# The positions of the answer buttons. Their values equal LESS, SAME and MORE, and also NO and YES.
LEFT = -1
MIDDLE = 0
RIGHT = 1
_ARROWS = {LEFT: "←", MIDDLE: "↓", RIGHT: "→", UNKNOWN: "↑"}
_KEYS = {
    LEFT: (Qt.Key.Key_Left, Qt.Key.Key_1),
    MIDDLE: (Qt.Key.Key_Down, Qt.Key.Key_2),
    RIGHT: (Qt.Key.Key_Right, Qt.Key.Key_3),
    UNKNOWN: (Qt.Key.Key_Up, Qt.Key.Key_4),
}
_PLACES = {key.value: place for place, keys in _KEYS.items() for key in keys}


def _is_undo(event: QKeyEvent) -> bool:
    return event.key() == Qt.Key.Key_Backspace or event.matches(QKeySequence.StandardKey.Undo)


class QuestionCard(QWidget):
    answered = Signal(int)  # LEFT, MIDDLE, RIGHT or UNKNOWN
    undone = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.portraits = Portraits()
        self.title = centred(role="heading")
        self.title.setStyleSheet("font-size: 20px")
        self.prompt = centred(role="muted")
        self.buttons = {place: button("", partial(self._give, place)) for place in _KEYS}
        self.undo = button("Undo", self.undone.emit)
        self.undo.setToolTip("Backspace")
        for number, widget in enumerate(self.buttons.values(), 1):
            widget.setToolTip(f"The arrow key, or {number}")
        *main, unknown = self.buttons.values()
        for widget in main:  # Their widths ignore their text, so that they stay put between questions.
            policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            policy.setRetainSizeWhenHidden(True)
            widget.setSizePolicy(policy)
        choices = row(*main)
        for place, stretch in enumerate((3, 2, 3)):
            choices.setStretch(place, stretch)
        answers = as_widget(column(choices, row(None, unknown, self.undo, None)))
        answers.setMaximumWidth(640)
        middle = row(None, answers, None)
        middle.setStretch(1, 100)
        self.stage = row(self.portraits, grows=self.portraits, spacing=16)
        self.setLayout(column(self.stage, self.title, self.prompt, middle, grows=self.stage))
        self.ask("", "", {})

    def ask(self, title: str, prompt: str, choices: Mapping[int, str], *faces: CaptionedImage) -> None:
        self.title.setText(title)
        self.prompt.setText(prompt)
        self.portraits.show_faces(*faces)
        texts = {**choices, UNKNOWN: "Don't know"} if choices else {}
        for place, widget in self.buttons.items():
            widget.setText(f"{_ARROWS[place]}  {texts.get(place, '')}")
            widget.setEnabled(place in texts)
            widget.setVisible(place in texts)

    def _give(self, place: int) -> None:
        self.setFocus()
        self.answered.emit(place)

    def event(self, event: QEvent) -> bool:
        """Claim the answer keys, even if the window uses them as shortcuts."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            if _is_undo(event) or (plain and event.key() in _PLACES):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():  # A held key would answer questions that nobody has seen.
            return
        if _is_undo(event):
            self.undo.click()
        elif event.key() in _PLACES:
            self.buttons[_PLACES[event.key()]].click()
        else:
            super().keyPressEvent(event)


class InterviewCard(QuestionCard):
    """Shows an interview's current question beside the narrowing gallery, and passes the answer back."""

    changed = Signal()

    def __init__(self, blurred: bool) -> None:
        super().__init__()
        self._interview: Interview | None = None
        self.mosaic = Mosaic(blurred)
        self.stage.insertWidget(0, self.mosaic, 1)
        self.stage.setStretch(1, 2)
        self.answered.connect(self._answer)
        self.undone.connect(self._undo)

    def show_interview(self, interview: Interview | None, opened: OpenGallery) -> None:
        self._interview = interview
        self.undo.setEnabled(bool(interview and interview.can_undo))
        self.mosaic.setVisible(interview is not None)
        if interview:
            self.mosaic.show_posterior(interview.posterior, opened)
        if interview is None:
            self.ask("A search needs two people", "Add more photos first.", {})
        elif interview.question is None:
            self.ask("There is nothing left to ask", "", {})
        elif (topic := interview.question.topic) >= NUM_ATTRIBUTES:
            self.ask(f"{title_of(topic)}?", "Is it true of the person you saw?", {NO: "No", YES: "Yes"})
        else:
            words = ATTRIBUTES[topic]
            reference = interview.question.reference
            portrait = opened.portrait(reference)
            faces = [(portrait, opened.roster.names[reference])]
            if (part := zoomed(portrait, words.part)) is not portrait:
                faces.append((part, ""))
            choices = {LEFT: words.less.capitalize(), MIDDLE: "Same", RIGHT: words.more.capitalize()}
            self.ask(words.title, "How did the person you saw compare with this face?", choices, *faces)
        self.portraits.setVisible(bool(self.portraits.faces) or interview is None)

    def _answer(self, place: int) -> None:
        if self._interview and self._interview.question:
            self._interview.answer(as_titled(self._interview.question.topic, place))
            self.changed.emit()

    def _undo(self) -> None:
        if self._interview:
            self._interview.undo()
            self.changed.emit()
