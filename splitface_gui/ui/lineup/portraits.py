"""Drawing portraits, whole or zoomed to a part."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from splitface_gui.ui.theme import colour

ASPECT = 0.8  # a portrait's width divided by its height
CaptionedImage = tuple[QImage, str]
# Left, top, width and height in a portrait, whose pupils are always at (96, 146) and (168, 146).
_PARTS = {
    "forehead": QRect(32, 20, 200, 150),
    "eyebrows": QRect(52, 84, 160, 100),
    "eyes": QRect(47, 94, 170, 100),
    "nose": QRect(67, 120, 130, 110),
    "upper lip": QRect(62, 160, 140, 105),
    "mouth": QRect(62, 170, 140, 105),
    "chin": QRect(42, 175, 180, 140),
}
_GAP = 16
_MAX_ZOOM = 2.8  # More magnification than this shows only blur.


def zoomed(portrait: QImage, part: str) -> QImage:
    """Crop a portrait to a part of the face. For the whole face, return the portrait itself."""
    return portrait.copy(_PARTS[part]) if part in _PARTS and not portrait.isNull() else portrait


def draw_portrait(painter: QPainter, area: QRectF, image: QImage) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(area, 6, 6)
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    if image.isNull():
        painter.fillPath(outline, colour("stage"))
    else:
        size = (area.size() * painter.device().devicePixelRatio()).toSize()
        painter.drawImage(area, image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
    painter.restore()


class Portraits(QWidget):
    """Pictures side by side at one height, each above its caption."""

    clicked = Signal(int)  # a picture's place, from 0

    def __init__(self) -> None:
        super().__init__()
        self.faces: list[CaptionedImage] = []
        self.marked: int | None = None  # the place of a picture to outline
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 100)

    def sizeHint(self) -> QSize:
        return QSize(240, 240)

    def show_faces(self, *faces: CaptionedImage) -> None:
        self.faces = list(faces)
        self.setAccessibleName(", ".join(caption for _, caption in faces))
        self.update()

    def areas(self) -> list[QRectF]:
        aspects = [image.width() / image.height() if image.height() else ASPECT for image, _ in self.faces]
        line = self.fontMetrics().height() + 10
        gaps = _GAP * (len(aspects) - 1)
        sharp = [_MAX_ZOOM * image.height() for image, _ in self.faces if image.height()]
        height = min((self.width() - gaps) / (sum(aspects) or 1), self.height() - line, 420, *sharp)
        left = (self.width() - gaps - height * sum(aspects)) / 2
        areas = []
        for aspect in aspects:
            areas.append(QRectF(left, (self.height() - height - line) / 2, height * aspect, height))
            left += height * aspect + _GAP
        return areas

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, area in enumerate(self.areas()):
            if event.button() == Qt.MouseButton.LeftButton and area.contains(event.position()):
                self.clicked.emit(place)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore a double click, whose second click would answer a question that nobody has seen."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for place, (area, (image, caption)) in enumerate(zip(self.areas(), self.faces, strict=True)):
                draw_portrait(painter, area, image)
                painter.setPen(colour("muted"))
                if place == self.marked:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    painter.setPen(QPen(colour("accent"), 6))
                    painter.drawRoundedRect(area.adjusted(2, 3, -2, -2), 4, 4)
                below = QRectF(
                    area.left() - _GAP / 2, area.bottom(), area.width() + _GAP, self.fontMetrics().height() + 10
                )
                text = self.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideRight, int(below.width()))
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, text)
