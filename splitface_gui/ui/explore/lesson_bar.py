"""The lesson's present step, above the three columns."""

from collections.abc import Mapping

from PySide6.QtWidgets import QAbstractButton, QFrame

from splitface_gui.ui.actions import push_button
from splitface_gui.ui.explore.source_buttons import SourceButtons
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.workspace.lesson import STEPS, Lesson


class LessonBar(QFrame):
    """`tools` are the buttons that steps name, which it outlines in their turn."""

    def __init__(self, lesson: Lesson, tools: Mapping[str, QAbstractButton], sources: SourceButtons) -> None:
        super().__init__()
        self._lesson = lesson
        self._tools = tools
        self.setObjectName("notice")
        self._count = label(role="muted")
        self.telling = label(wrap=True)
        self.task = label(role="task", wrap=True)
        self.offers = [
            push_button("Use the camera", sources.open_first_camera, "Nothing is recorded or sent"),
            push_button("Get 24 portraits", sources.open_portraits, "A 6 MB download. None shows a real person."),
        ]
        for offer in self.offers:
            offer.setProperty("primary", True)
        self.skip = push_button("", lesson.end, "The Lesson button starts it again")
        words = column(self.telling, self.task, spacing=1)
        self.setLayout(row(self._count, words, *self.offers, self.skip, grows=words, margin=8, spacing=10))
        lesson.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        step = self._lesson.step
        self.setVisible(step is not None)
        if step:
            self._count.setText(f"{STEPS.index(step) + 1} of {len(STEPS)}")
            self.telling.setText(step.telling)
            self.task.setText(step.task)
            self.skip.setText("Done" if step is STEPS[-1] else "Skip lesson")
            for offer in self.offers:
                offer.setVisible(step is STEPS[-1])
        for title, button in self._tools.items():
            button.setProperty("wanted", bool(step and step.tool == title))
            button.style().polish(button)
