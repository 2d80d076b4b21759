"""What the tools share: they refresh only while on show, and say so when there is no face."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from splitface_gui.analysis.view import AttributeView
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import as_widget
from splitface_gui.workspace.session import Session

# Plots are slow to draw, and the picture must never wait for them. So a tool refreshes when the changes pause, and
# only now and then while they go on. All are in milliseconds.
_DEBOUNCE, _THROTTLE_PLAYING, _THROTTLE_PAINTING = 90, 250, 1000


class Tool(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.absence = label(role="muted", wrap=True)
        self.absence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.absence)
        self._debounce, self._throttle = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._debounce.timeout.connect(self.refresh)
        self._throttle.timeout.connect(self.refresh)
        session.changed.connect(self._changed)

    def set_content(self, layout: QLayout) -> None:
        self.content = as_widget(layout)
        self._pages.addWidget(self.content)

    def show_face(self, view: AttributeView) -> str | None:
        """Bring the content up to date, or return why there is none."""
        raise NotImplementedError

    def show_no_face(self) -> str | None:
        return "No face" if self.session.response and not self.session.evidence else " "

    def refresh(self) -> None:
        self._throttle.stop()
        view = self.session.view
        absence = self.show_face(view) if view else self.show_no_face()
        self.absence.setText(absence or "")
        self._pages.setCurrentIndex(0 if absence else 1)

    def _changed(self) -> None:
        if self.isVisible() and not self.session.response:
            self.refresh()
        elif self.isVisible():
            if not self.session.playing:
                self._debounce.start(_DEBOUNCE)
            if not self._throttle.isActive():
                self._throttle.start(_THROTTLE_PLAYING if self.session.playing else _THROTTLE_PAINTING)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.point_at()
        self.session.try_out(None)

    def shut_down(self) -> None:
        self._debounce.stop()
        self._throttle.stop()
