"""The camera's picture on the Teach page. It is on only while the user wants it and the page is on show."""

import functools
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QMenu, QWidget

from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import Camera, cameras
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.pictures import to_qimage
from splitface_gui.ui.theme import colour


class Viewfinder(QWidget):
    frame_changed = Signal()
    troubled = Signal(str)

    def __init__(self, camera_wanted: Callable[[], None]) -> None:
        super().__init__()
        self._camera_wanted = camera_wanted
        self._player: Player | None = None
        self._chosen: Camera | None = None
        self._recording: bool | None = None
        self.switch = push_button("Turn the camera on", self._switch)
        self.setMinimumSize(160, 120)

    @property
    def frame(self) -> Frame | None:
        return self._player.frame if self._player else None

    def open(self, source: Sequence[str] | Camera) -> None:
        self.turn_off()
        self._camera_wanted()
        self._chosen = source if isinstance(source, Camera) else None
        self._player = Player(self)
        self._player.frame_changed.connect(self.update)
        self._player.frame_changed.connect(self.frame_changed)
        self._player.troubled.connect(self._report)
        self._player.recovered.connect(lambda _: self.troubled.emit(""))
        self._player.open(source)
        self.switch.setText("Turn the camera off")
        self.update()

    def turn_on(self) -> None:
        """With the camera that was last chosen, or else the first."""
        if self._player:
            return
        if found := cameras():
            self.open(self._chosen if self._chosen and self._chosen in found else found[0])
        else:
            self.troubled.emit("No camera is connected. Drop photos or a video instead.")

    def turn_off(self) -> None:
        if self._player:
            self._player.shut_down()
            self._player.deleteLater()
            self._player = None
        self.switch.setText("Turn the camera on")
        self.update()

    def show_recording(self, present: bool | None) -> None:
        self._recording = present
        self.update()

    def _switch(self) -> None:
        if self._player:
            self.turn_off()
        elif len(found := cameras()) > 1:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for camera in found:
                menu.addAction(camera.name.replace("&", "&&"), functools.partial(self.open, camera))
            menu.popup(self.switch.mapToGlobal(self.switch.rect().bottomLeft()))
        else:
            self.turn_on()

    def _report(self, trouble: str) -> None:
        if self.frame is None:  # it never opened, and so will not reconnect
            self.turn_off()
        self.troubled.emit(trouble)

    def hideEvent(self, event: QHideEvent) -> None:
        self.turn_off()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("stage"))
            if (frame := self.frame) is None:
                painter.setPen(colour("muted"))
                words = "Opening the camera…" if self._player else "The camera is off"
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, words)
                return
            image = to_qimage(frame.image)
            target = QRectF()
            target.setSize(QSizeF(image.size()).scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio))
            target.moveCenter(QRectF(self.rect()).center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if self._chosen:  # a camera is shown as in a mirror
                painter.translate(self.width(), 0)
                painter.scale(-1, 1)
            painter.drawImage(target, image)
            if self._recording is not None:
                painter.setPen(QPen(colour("yes" if self._recording else "no"), 6))
                painter.drawRect(target.adjusted(3, 3, -3, -3))
