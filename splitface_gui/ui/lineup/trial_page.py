"""A trial, step by step: choose how to answer, look, answer, and see how it went."""

import random

from PySide6.QtCore import QAbstractAnimation, QPropertyAnimation
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QProgressBar, QStackedLayout

from splitface_gui.lineup.trial import QUESTIONS, Trial
from splitface_gui.lineup.trial_record import TrialResult, add_result, export_results
from splitface_gui.ui.dialogs import ask_save
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.ui.lineup.page import GalleryPage
from splitface_gui.ui.lineup.portraits import Portraits
from splitface_gui.ui.lineup.question import InterviewCard
from splitface_gui.ui.lineup.trial_reveal import TrialReveal
from splitface_gui.ui.lineup.trial_start import SECONDS, TrialStart
from splitface_gui.ui.lineup.widgets import button, centred
from splitface_gui.ui.pictures import to_qimage


class TrialPage(GalleryPage):
    def __init__(self) -> None:
        super().__init__()
        self.trial: Trial | None = None
        self.rng = random.Random()
        self.start = TrialStart(self._begin, self._export)
        self.reveal = TrialReveal(self._begin, self.refresh)

        self.face = Portraits()
        time_left = QProgressBar(maximum=1000, textVisible=False)
        self.countdown = QPropertyAnimation(time_left, b"value", self)
        self.countdown.setStartValue(1000)
        self.countdown.setEndValue(0)
        self.countdown.setDuration(1000 * SECONDS)
        self._looking = as_widget(column(centred("Remember this face", "heading"), self.face, time_left, margin=10))

        self.question = InterviewCard(blurred=True)
        self.count = label(role="muted")
        self.finish = button("Finish now", self._finish)
        self._answered = QProgressBar(maximum=QUESTIONS, textVisible=False)
        heading = row(self.count, self._answered, button("Give up", self.refresh), self.finish, grows=self._answered)
        self._asking = as_widget(column(heading, self.question, margin=10))
        self._asking.setFocusProxy(self.question)

        self._steps = QStackedLayout(self)
        for step in (self.start, self._looking, self._asking, self.reveal):
            self._steps.addWidget(step)
        self.job.succeeded.connect(self._look)
        self.countdown.finished.connect(self._ask)
        self.question.changed.connect(self._ask)

    def refresh(self) -> None:
        """Go back to the start. A trial that is given up is not recorded."""
        self.job.cancel()
        self.countdown.stop()
        self.trial = None
        self.start.refresh(len(self.opened.roster) if self.opened else 0, self.topics)
        self.go_to(self._steps, self.start)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.job.busy or self.countdown.state() == QAbstractAnimation.State.Running:
            self.refresh()  # Otherwise the countdown would run out while the face is not on screen.

    def _begin(self) -> None:
        if opened := self.opened:
            mode = self.start.mode
            self.job.start(lambda _: Trial(opened.gallery, opened.roster, mode, self.topics, self.rng))

    def _look(self, trial: Trial) -> None:
        self.trial = trial
        self.face.show_faces((to_qimage(trial.face), ""))
        self.go_to(self._steps, self._looking)
        self.countdown.start()

    def _ask(self) -> None:
        if (trial := self.trial) is None or self.opened is None:
            return
        if trial.finished:
            self._finish()
            return
        done = len(trial.interview.clues)
        self.count.setText(f"Question {done + 1} of {QUESTIONS}")
        self._answered.setValue(done)
        self.finish.setEnabled(done > 0)
        self.question.show_interview(trial.interview, self.opened)
        self.go_to(self._steps, self._asking)

    def _finish(self) -> None:
        if self.trial and self.opened:
            self.reveal.show_trial(self.trial, self.opened)
            self.go_to(self._steps, self.reveal)
            with self.reporting(failure="This trial was not recorded."):
                add_result(TrialResult.of(self.trial, self.opened.gallery.path.stem))

    def _export(self) -> None:
        if path := ask_save(self, "Export your record of trials", "trials", {".csv": "CSV"}):
            with self.reporting(f"Saved {path}."):
                export_results(path)
