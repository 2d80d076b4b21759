"""What Teach records from: whatever is open in Explore, be it a camera, a stream, a video or a photo."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from splitface_gui.sources.feeds import LiveFeed
from splitface_gui.sources.live import cameras
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.explore.transport import Transport
from splitface_gui.ui.layout import column
from splitface_gui.ui.pictures import to_qimage
from splitface_gui.ui.theme import colour


class _Picture(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.recording: bool | None = None  # the side that is being recorded
        self.setMinimumSize(160, 120)
        player.frame_changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        feed, frame = self._player.feed, self._player.frame
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("stage"))
            if feed is None or frame is None:
                painter.setPen(colour("muted"))
                words = "Turn the camera on, or open a video or a stream in Explore."
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(16, 0, -16, 0), flags, words)
                return
            image = to_qimage(frame.image)
            target = QRectF()
            target.setSize(QSizeF(image.size()).scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio))
            target.moveCenter(QRectF(self.rect()).center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if feed.camera:  # A camera is shown as in a mirror.
                painter.translate(self.width(), 0)
                painter.scale(-1, 1)
            painter.drawImage(target, image)
            if self.recording is not None:
                painter.setPen(QPen(colour("yes" if self.recording else "no"), 6))
                painter.drawRect(target.adjusted(3, 3, -3, -3))


class Viewfinder(QWidget):
    def __init__(self, player: Player, say: Callable[[str], None]) -> None:
        super().__init__()
        self._player = player
        self._say = say
        self._picture = _Picture(player)
        self._was_playing = False
        self.switch = push_button("", self._switch)
        self.setLayout(column(self._picture, Transport(self, player), self.switch, grows=self._picture))
        player.opened.connect(self._label_switch)
        self._label_switch()

    def start_recording(self, present: bool) -> None:
        """A video plays for as long as it is recorded. With nothing open, the camera is turned on."""
        self._picture.recording = present
        self._picture.update()
        self._was_playing = self._player.playing
        self._player.play(True)
        if not self._player.feed and not self._player.opening.busy:
            self._turn_on(ask=False)

    def stop_recording(self) -> None:
        self._picture.recording = None
        self._picture.update()
        self._player.play(self._was_playing or isinstance(self._player.feed, LiveFeed))

    def _has_camera(self) -> bool:
        return bool(self._player.feed and self._player.feed.camera)

    def _label_switch(self) -> None:
        self.switch.setText("Turn the camera off" if self._has_camera() else "Turn the camera on")

    def _switch(self) -> None:
        if self._has_camera():
            self._player.release_camera()
        else:
            self._turn_on(ask=True)

    def _turn_on(self, ask: bool) -> None:
        if not (found := cameras()):
            self._say("No camera is connected. Drop photos or a video instead.")
        elif ask and len(found) > 1:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for camera in found:
                menu.addAction(camera.name.replace("&", "&&"), functools.partial(self._player.open, camera))
            menu.popup(self.switch.mapToGlobal(self.switch.rect().bottomLeft()))
        else:
            self._player.open(found[0])

    def showEvent(self, event: QShowEvent) -> None:
        """The window freezes the picture when Explore is left. A live one must run again once it has done so."""
        if isinstance(self._player.feed, LiveFeed):
            QTimer.singleShot(0, self, lambda: self._player.play(self.isVisible()))
