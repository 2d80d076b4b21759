"""The screen before a trial, with the choice of mode and the user's record in each."""

import math
from collections.abc import Callable
from fractions import Fraction
from statistics import median

from PySide6.QtWidgets import QGridLayout, QRadioButton, QWidget

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.lineup.trial import QUESTIONS
from splitface_gui.lineup.trial_record import TrialResult, read_results
from splitface_gui.plurals import counted
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.phrases import hidden_pointer
from splitface_gui.ui.lineup.widgets import button, centred_column, headline, plain_list

SECONDS = 5
_MODES = {
    "both": "Words and comparisons",
    "words": "Plain words only: “Beard?”",
    "comparisons": "Comparisons only: “Wider nose than this one?”",
}


def _summary(results: list[TrialResult]) -> str:
    """Give the median rank as a percentage, because galleries differ in size. It is rounded up."""
    full = [each for each in results if each.answers >= QUESTIONS]
    if not full:
        return "no full trials yet"
    percent = math.ceil(100 * median(Fraction(each.rank, max(each.people, 1)) for each in full))
    verdict = ": no better than guessing" if percent >= 50 else ""
    return f"{counted(len(full), 'full trial')}, median {percent}% down the list{verdict}"


def _line(result: TrialResult) -> str:
    way = "words and comparisons" if result.mode == "both" else f"{result.mode} only"
    short = [f"{counted(result.answers, 'answer')}, not counted"] if result.answers < QUESTIONS else []
    when = result.time[:16].replace("T", " ")
    return "  ·  ".join([when, f"ranked {result.rank:,} of {result.people:,}", way, *short, result.gallery])


class TrialStart(QWidget):
    def __init__(self, begin: Callable[[], None], export: Callable[[], None]) -> None:
        super().__init__()
        self.modes = {mode: QRadioButton(text) for mode, text in _MODES.items()}
        self.modes["both"].setChecked(True)
        self.records = {mode: label(role="muted", wrap=True) for mode in _MODES}
        self.begin = button("Show me a face", begin, primary=True)
        self.export = button("Export my record…", export)
        self.note = label(role="muted", wrap=True)
        self.pointer = label(role="muted", wrap=True)
        self.trials = plain_list()
        self.trials.setAccessibleName("My record")
        table = QGridLayout()
        table.setHorizontalSpacing(24)
        for place, mode in enumerate(_MODES):
            table.addWidget(self.modes[mode], place, 0)
            table.addWidget(self.records[mode], place, 1)
        table.setColumnStretch(1, 1)
        about = (
            f"You see a face for {SECONDS} seconds, then answer {QUESTIONS} questions from memory, and the gallery is"
            " searched by your answers. Do plain words or comparisons find the person better? Try each."
        )
        title = headline("How good a witness are you?")
        buttons = row(self.begin, self.export, self.note, grows=self.note)
        page = column(title, label(about, wrap=True), table, self.pointer, buttons, self.trials, spacing=12)
        self.setLayout(centred_column(page))
        self.setFocusProxy(self.begin)

    @property
    def mode(self) -> str:
        return next(mode for mode, choice in self.modes.items() if choice.isChecked())

    def refresh(self, people: int, topics: list[int]) -> None:
        note = "Your record stays on this computer." if people > 1 else "A trial needs two people. Add more photos."
        try:
            results = read_results()
        except (SplitFaceError, OSError) as error:
            results = []
            note = describe(error)
        self.note.setText(note)
        self.pointer.setText(hidden_pointer(topics))
        self.pointer.setVisible(bool(self.pointer.text()))
        self.trials.clear()
        self.trials.addItems([_line(each) for each in reversed(results)])
        self.trials.setVisible(bool(results))
        self.begin.setEnabled(people > 1)
        self.export.setEnabled(bool(results))
        for mode, line in self.records.items():
            line.setText(_summary([each for each in results if each.mode == mode]))
