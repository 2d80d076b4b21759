"""Refreshing a widget less often than playing video changes, which leaves the cores to the picture and the networks."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from splitface_gui.workspace.session import Session

_INTERVAL = 60  # milliseconds


def on_change(widget: QWidget, session: Session, refresh: Callable[[], None]) -> None:
    """Call `refresh` when the session changes: at once for a still picture, and 15 times a second on video."""
    timer = QTimer(widget, singleShot=True, interval=_INTERVAL)
    timer.timeout.connect(refresh)

    def changed() -> None:
        if not session.playing:
            refresh()
        elif not timer.isActive():
            timer.start()

    session.changed.connect(changed)
