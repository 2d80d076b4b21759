"""The lesson's present step, above the picture."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QAbstractButton, QFrame

from splitface_gui.ui.actions import push_button
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.workspace.lesson import STEPS, Lesson


class LessonBar(QFrame):
    """`controls` are the buttons that steps name, which it outlines in their turn."""

    def __init__(
        self, lesson: Lesson, controls: Mapping[str, QAbstractButton], save_slide: Callable[[], object]
    ) -> None:
        super().__init__()
        self._lesson = lesson
        self._controls = controls
        self.setObjectName("notice")
        self._count = label(role="muted")
        self.seen = label(wrap=True)
        self.task = label(role="task", wrap=True)
        self.slide = push_button("Save slide…", save_slide)
        self.slide.setProperty("primary", True)
        self.skip = push_button("", lesson.end, "Lesson, in the toolbar, starts it again")
        words = column(self.seen, self.task, spacing=1)
        self.setLayout(row(self._count, words, self.slide, self.skip, grows=words, margin=8, spacing=10))
        lesson.changed.connect(self._refresh)
        self.setMinimumHeight(round(3.7 * self.fontMetrics().height()))
        self.hide()

    def _refresh(self) -> None:
        step = self._lesson.step
        self.setVisible(step is not None)
        if step:
            self._count.setText(f"{STEPS.index(step) + 1} of {len(STEPS)}")
            self.seen.setText(step.seen)
            self.seen.setVisible(bool(step.seen))
            self.task.setText(step.task)
            self.slide.setVisible(step is STEPS[-1])
            self.skip.setText("Done" if step is STEPS[-1] else "Skip lesson")
        for title, control in self._controls.items():
            control.setProperty("wanted", bool(step and step.control == title))
            control.style().unpolish(control)
            control.style().polish(control)
