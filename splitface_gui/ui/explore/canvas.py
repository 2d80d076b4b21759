"""The picture, which the user paints on, drags covers over, zooms and pans."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.face import affine
from splitface_gui.ui.explore.draw.picture import backdrop, draw_labels, draw_overlays, draw_picture, draw_spotlight
from splitface_gui.ui.explore.draw.shapes import draw_banner, unit_of
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.explore.viewport import Viewport
from splitface_gui.ui.pictures import to_rect, to_transform
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.advice import why_no_face
from splitface_gui.workspace.paint import Stroke
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.snapshot import Snapshot

# A frame waits this many milliseconds for its reading, so that the two are drawn once and together.
_WAIT_FOR_READING = 30
_EASING = 0.1  # how much of the way to a moving face the view goes with each reading
_HANDLE = 7  # the radius of the dot that resizes a cover
_SMALLEST = 16  # pixels on screen, of a cover or a face box
Drag = Callable[[np.ndarray], None]  # follows the pointer, in the frame


class Canvas(QWidget):
    released = Signal()  # at the end of a drag

    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self._session = session
        self._player = player
        self._viewport = Viewport()
        self.erases = False
        self.drag: Drag | None = None
        self._pointer: QPointF | None = None
        self._box: np.ndarray | None = None  # a face box while it is drawn
        self._backdrop: tuple[object, tuple[QPointF, QImage]] | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(200, 150)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("The picture, to paint on")
        self._overdue = QTimer(self, singleShot=True, interval=_WAIT_FOR_READING, timerType=Qt.TimerType.PreciseTimer)
        for signal in (session.changed, session.pointed, self._overdue.timeout):
            signal.connect(self._redraw)
        player.opening.busy_changed.connect(self._redraw)
        player.frame_changed.connect(self._frame_changed)
        player.opened.connect(self._opened)
        session.responded.connect(self._follow)

    def view(self) -> np.ndarray:
        """The map from the frame to this widget."""
        return self._viewport.matrix(self._frame_size, (self.width(), self.height()), self._session.mirrored)

    @property
    def _frame_size(self) -> affine.Size:
        return affine.size_of(self._session.frame.image) if self._session.frame else (1, 1)

    def fit(self) -> None:
        self._viewport.reset(following=False)
        self.update()

    def zoom_to_face(self) -> None:
        self._viewport.reset(following=True)
        self._follow()
        self.update()

    def _pan(self, pixels: np.ndarray) -> None:
        self._viewport.pan(pixels / self._frame_size)

    def _redraw(self) -> None:
        self._overdue.stop()
        self.update()

    def _frame_changed(self) -> None:
        response = self._session.response
        # The last frame may still be waiting, or readings may be too slow to wait for.
        if self._overdue.isActive() or (response and 1000 * response.seconds > _WAIT_FOR_READING):
            self._redraw()
        else:
            self._overdue.start()

    def _opened(self) -> None:
        self._viewport.reset(following=True)
        self.drag = self._box = None

    def _follow(self) -> None:
        """Frame the faces, or only the chosen one at the stand. The view holds still under the brush."""
        session = self._session
        if session.response and not self.drag:
            faces = [
                face.evidence
                for slot, face in session.response.faces.items()
                if slot == session.slot or not session.presenting
            ]
            self._viewport.follow(faces, _EASING if session.playing else 1)

    def _in_frame(self, position: QPointF) -> np.ndarray:
        return affine.apply(affine.invert(self.view()), np.array(position.toTuple()))

    def _other_face_at(self, point: np.ndarray) -> int | None:
        session = self._session
        for slot, face in session.response.faces.items() if session.response else ():
            box = face.evidence.detected.landmarks.box
            if slot != session.slot and (box[:2] <= point).all() and (point <= box[2:]).all():
                return slot
        return None

    def _covers(self) -> list[tuple[Stroke, np.ndarray, QPointF]]:
        """Each cover with its outline and handle on screen, the topmost first. With the eraser, none can be dragged."""
        covers = []
        for stroke in () if self.erases else reversed(self._session.paint.strokes):
            if stroke.cover and (placed := stroke.in_frame(self._session.placements)):
                outline = affine.apply(self.view(), placed.points)
                covers.append((stroke, outline, QPointF(*outline[outline.sum(axis=1).argmax()])))
        return covers

    def _cover_at(self, position: QPointF) -> tuple[Stroke, bool] | None:
        """The cover at a position on screen, and whether the position is on its handle."""
        for stroke, outline, handle in self._covers():
            on_handle = (position - handle).manhattanLength() < 3.5 * _HANDLE
            if on_handle or cv2.pointPolygonTest(outline.astype(np.float32), position.toTuple(), False) >= 0:
                return stroke, on_handle
        return None

    def _painting(self, start: np.ndarray) -> Drag:
        session = self._session
        width = session.settings.brush / affine.scale_of(self.view())
        session.workspace.begin_stroke(start, width, self.erases, session.placements)
        return lambda point: session.workspace.extend_stroke(point, session.placements)

    def _once_moved(self, start: np.ndarray, begin: Callable[[], Drag]) -> Drag:
        """A drag that calls `begin` only once the pointer has moved, so that a mere click does nothing."""

        def wait(point: np.ndarray) -> None:
            if np.hypot(*point - start) * affine.scale_of(self.view()) > 4:
                self.drag = begin()
                self.drag(point)

        return wait

    def _moving(self, stroke: Stroke, start: np.ndarray, resizes: bool) -> Drag:
        session = self._session
        placed = stroke.in_frame(session.placements) or stroke
        centre = affine.bounds(placed.points).reshape(2, 2).mean(axis=0)
        session.workspace.pick_up(stroke)

        def move(point: np.ndarray) -> None:
            nonlocal start
            least = _SMALLEST / affine.scale_of(self.view())
            factor = max(np.hypot(*point - centre), least) / max(np.hypot(*start - centre), least)
            resizing = affine.similarity(factor, complex(*centre), complex(*centre))
            session.workspace.drag(resizing if resizes else affine.scaling(1, 1, *point - start), session.placements)
            start = point

        return move

    def _boxing(self, start: np.ndarray) -> Drag:
        def stretch(point: np.ndarray) -> None:
            self._box = affine.bounds(np.array([start, point]))

        return stretch

    @property
    def _wants_box(self) -> bool:
        return bool(self._session.response and not self._session.response.faces and not self._session.playing)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        point = self._in_frame(event.position())
        if event.button() != Qt.MouseButton.LeftButton or not self._session.frame or self._session.demo:
            return
        if self._wants_box:
            self.drag = self._boxing(point)
        elif hit := self._cover_at(event.position()):
            self.drag = self._once_moved(point, lambda: self._moving(hit[0], point, hit[1]))
        elif (slot := self._other_face_at(point)) is not None:  # a click only chooses it, and a drag paints too
            self.drag = self._once_moved(point, lambda: self._painting(point))
            self._session.select(slot=slot)
        else:
            self.drag = self._painting(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._in_frame(event.position())
        if event.buttons() & (Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton) and self._pointer:
            self._pan(self._in_frame(self._pointer) - point)
        elif self.drag:
            self.drag(point)
        else:
            hit = self._cover_at(event.position())
            shapes = Qt.CursorShape
            self.setCursor(
                shapes.CrossCursor if not hit else shapes.SizeFDiagCursor if hit[1] else shapes.SizeAllCursor
            )
        self._pointer = event.position()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._box is not None and (self._box[2:] - self._box[:2]).min() * affine.scale_of(self.view()) > _SMALLEST:
            self._session.select(face_box=tuple(self._box.round(1).tolist()))
        self.drag = self._box = None
        self.released.emit()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        before = self._in_frame(event.position())
        self._viewport.zoom(1.0015 ** event.angleDelta().y())
        self._pan(before - self._in_frame(event.position()))
        self.update()

    def message(self) -> str:
        session = self._session
        if session.frame is None:
            return "Opening…" if self._player.opening.busy else "Open a photo, a video or a camera, or drop one here"
        if session.response is None:
            return "This picture could not be read" if session.failure else "Reading…"
        if session.response.faces:
            return ""
        cause = why_no_face(session.response.request.frame.image, session.live)
        hint = " If there is one, drag a box from its brow to its chin." if self._wants_box else ""
        return f"No face found. {cause}{hint}"

    def paintEvent(self, event: QPaintEvent) -> None:
        session, area, unit = self._session, QRectF(self.rect()), unit_of(self)
        with QPainter(self) as painter:
            if session.demo:  # the camera's own picture stays off the screen until somebody steps up
                draw_picture(painter, session.demo, area)
                return
            painter.fillRect(area, colour("stage"))
            if frame := session.frame:
                # The newest frame and stroke show at once, under the overlays of the last reading.
                paint = session.paint.placed(session.placements)
                last = session.snapshot
                self._draw_frame(
                    painter, replace(last, image=frame.image, paint=paint) if last else Snapshot(frame.image, paint)
                )
            if message := self.message():
                draw_banner(painter, area, message, unit)

    def _draw_frame(self, painter: QPainter, snapshot: Snapshot) -> None:
        session, area, view, ratio = self._session, QRectF(self.rect()), self.view(), self.devicePixelRatioF()
        key = session.frame, view.tobytes(), area, ratio, not snapshot.heat_opacity
        if self._backdrop is None or self._backdrop[0] != key:
            self._backdrop = key, backdrop(snapshot, view, area, ratio)
        painter.drawImage(*self._backdrop[1])
        draw_overlays(painter, snapshot, view, area)
        if session.view and (lit := session.highlight or session.enlarged):
            draw_spotlight(painter, session.view.evidence, session.view.voters[lit].box, view, area)
        draw_labels(painter, snapshot, view, area, unit_of(self))
        self._draw_pointer(painter, view)

    def _draw_pointer(self, painter: QPainter, view: np.ndarray) -> None:
        brushes = self.cursor().shape() == Qt.CursorShape.CrossCursor and not self._wants_box
        radius = self._session.settings.brush / 2
        for pen in (QPen(QColor(0, 0, 0, 130), 3), QPen(QColor("white"), 1)):
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if self._box is not None:
                painter.drawRect(to_transform(view).mapRect(to_rect(self._box)))
            elif self._pointer and brushes:
                painter.drawEllipse(self._pointer, radius, radius)
            painter.setBrush(QColor("white"))
            for _, _, handle in self._covers():
                painter.drawEllipse(handle, _HANDLE, _HANDLE)
