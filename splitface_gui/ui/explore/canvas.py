"""The picture, which the user paints on, points at, zooms and pans."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.face import affine
from splitface_gui.face.segments import segment_at
from splitface_gui.model.inputs import FULL_BOX
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.explore.scene import backdrop, draw_overlays, draw_tag, scene_of
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session

BRUSH, ERASER, PICK = "brush", "eraser", "pick"
_MAX_ZOOM = 40
# A frame waits this many milliseconds for its reading, so that the two are drawn once and together.
_WAIT_FOR_READING = 30
_SMALL_FACE = 0.45  # of the canvas's height; a photo opens zoomed in on a face that is smaller


class Canvas(QWidget):
    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self._player = player
        self._session, self._tool = session, BRUSH
        self._zoom, self._centre = 1.0, np.array([0.5, 0.5])  # the centre is a share of the frame's sides
        self._frame_next_face = False
        self._pointer: QPointF | None = None
        self._stroke_start: np.ndarray | None = None  # pressed, with no stroke begun yet
        self._painting = False
        self._backdrop: tuple[object, tuple[QPointF, QImage]] | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(320, 200)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Picture")
        self.set_tool(BRUSH)
        self._overdue = QTimer(self, singleShot=True, interval=_WAIT_FOR_READING, timerType=Qt.TimerType.PreciseTimer)
        for signal in (session.changed, session.pointed, self._player.opening.busy_changed, self._overdue.timeout):
            signal.connect(self._redraw)
        self._player.frame_changed.connect(self._frame_changed)
        self._player.opened.connect(self._opened)
        session.responded.connect(self._responded)

    def set_tool(self, tool: str) -> None:
        self._tool = tool
        self.setCursor(Qt.CursorShape.PointingHandCursor if tool == PICK else Qt.CursorShape.CrossCursor)
        self._session.point_at()
        self.update()

    def view(self) -> np.ndarray:
        """From the frame to this widget. A camera shows mirrored."""
        player = self._player
        size, room = (
            np.array(affine.size_of(player.frame.image) if player.frame else (1, 1)),
            np.array(self.size().toTuple()),
        )
        scale = (room / size).min() * self._zoom
        margin = np.minimum(room / scale / size / 2, 0.5)
        self._centre = self._centre.clip(margin, 1 - margin)
        scales = np.array([-scale if player.feed and player.feed.camera else scale, scale])
        return affine.scaling(*scales, *(room / 2 - scales * self._centre * size))

    def fit(self) -> None:
        self._zoom = 1.0
        self.update()

    def zoom_to_face(self) -> None:
        evidence, frame = self._session.evidence, self._player.frame
        if evidence and frame:
            box = affine.bounds(affine.apply(affine.invert(evidence.sighting.aligned.matrix), affine.corners(FULL_BOX)))
            wanted = 0.92 * self.height() / (box[3] - box[1]) / affine.scale_of(self.view())
            self._zoom = float(np.clip(self._zoom * wanted, 1, _MAX_ZOOM))
            self._centre = (box[:2] + box[2:]) / 2 / affine.size_of(frame.image)
            self.update()

    def _redraw(self) -> None:
        self._overdue.stop()
        self.update()

    def _frame_changed(self) -> None:
        if self._overdue.isActive():  # the last frame is still waiting
            self._redraw()
        else:
            self._overdue.start()

    def _opened(self) -> None:
        self._zoom, self._painting, self._frame_next_face = 1.0, False, True

    def _responded(self) -> None:
        response, evidence = self._session.response, self._session.evidence
        if (
            self._frame_next_face
            and response
            and evidence
            and len(response.faces) == 1
            and response.request.frame.time is None
        ):
            _, top, _, bottom = evidence.sighting.landmarks.box
            if (bottom - top) * affine.scale_of(self.view()) < _SMALL_FACE * self.height():
                self.zoom_to_face()
        self._frame_next_face = False

    def _in_frame(self, position: QPointF) -> np.ndarray:
        return affine.apply(affine.invert(self.view()), np.array(position.toTuple()))

    def _other_face_at(self, point: np.ndarray) -> int | None:
        session = self._session
        for seat, face in session.response.faces.items() if session.response else ():
            if seat != session.seat and (face.box[:2] <= point).all() and (point <= face.box[2:]).all():
                return seat
        return None

    def _segment_at(self, point: np.ndarray) -> str | None:
        if self._tool != PICK or not (evidence := self._session.evidence) or self._other_face_at(point) is not None:
            return None
        return segment_at(evidence.sighting.boxes, affine.apply(evidence.sighting.aligned.matrix, point))

    def _begin_stroke(self, point: np.ndarray) -> None:
        session = self._session
        width = session.settings.brush / affine.scale_of(self.view())
        session.workspace.begin_stroke(point, width, self._tool == ERASER, session.placements)
        self._painting, self._stroke_start = True, None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, point, self._pointer = self._session, self._in_frame(event.position()), event.position()
        if event.button() != Qt.MouseButton.LeftButton or not self._player.frame:
            return
        if (seat := self._other_face_at(point)) is not None:  # a click only chooses it, and a drag paints too
            self._stroke_start = None if self._tool == PICK else point
            session.select(seat=seat)
        elif self._tool != PICK:
            self._begin_stroke(point)
        elif segment := self._segment_at(point):
            session.workspace.toggle_segment(segment)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        session, point, frame = self._session, self._in_frame(event.position()), self._player.frame
        if event.buttons() & (Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton) and self._pointer and frame:
            self._centre += (self._in_frame(self._pointer) - point) / affine.size_of(frame.image)
        elif (
            self._stroke_start is not None and np.hypot(*point - self._stroke_start) * affine.scale_of(self.view()) > 4
        ):
            self._begin_stroke(self._stroke_start)
        if self._painting:
            session.workspace.extend_stroke(point, session.placements)
        self._pointer = event.position()
        session.point_at(self._segment_at(point))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._painting, self._stroke_start = False, None

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self._session.point_at()
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if frame := self._player.frame:
            before = self._in_frame(event.position())
            self._zoom = float(np.clip(self._zoom * 1.0015 ** event.angleDelta().y(), 1, _MAX_ZOOM))
            shift = (before - self._in_frame(event.position())) / affine.size_of(frame.image)
            self._centre = self._centre + shift
            self.update()

    def message(self) -> str:
        session = self._session
        if self._player.frame is None:
            return "Opening…" if self._player.opening.busy else "Open a photo, a video or a camera, or drop one here"
        if session.response is None:
            return "This picture could not be read" if session.failure else "Reading…"
        return "" if session.response.faces else "No face"

    def paintEvent(self, event: QPaintEvent) -> None:
        session, area = self._session, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(area, colour("stage"))
            if frame := self._player.frame:
                view = self.view()
                key = frame, view.tobytes(), area, self.devicePixelRatioF()
                if self._backdrop is None or self._backdrop[0] != key:
                    self._backdrop = key, backdrop(frame.image, view, area, self.devicePixelRatioF())
                painter.drawImage(*self._backdrop[1])
                draw_overlays(painter, scene_of(session, frame.image), view, area)
            if message := self.message():
                draw_tag(painter, QPointF(area.center().x(), 28) if frame else area.center(), message, centred=True)
            if self._pointer and frame and self._tool != PICK:
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for pen in (QPen(QColor(0, 0, 0, 130), 3), QPen(QColor("white"), 1)):
                    painter.setPen(pen)
                    painter.drawEllipse(self._pointer, session.settings.brush / 2, session.settings.brush / 2)
