"""Small widgets that several pages use."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QWidget

from splitface_gui.ui.actions import push_button
from splitface_gui.ui.dialogs import ask_open
from splitface_gui.ui.labels import label
from splitface_gui.ui.theme import colour

ASPECT = 0.8  # of a portrait


def button(text: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = push_button(text, action)
    widget.setProperty("primary", primary)
    return widget


def centred(text: str = "", role: str = "") -> QLabel:
    widget = label(text, role, wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def name_label(role: str = "") -> QLabel:
    """However long the name, the window keeps its size."""
    widget = label(role=role)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def csv_to_open(parent: QWidget, title: str) -> Path | None:
    return next(map(Path, ask_open(parent, title, "CSV files", [".csv", ".tsv", ".txt"])), None)


def draw_portrait(painter: QPainter, area: QRectF, image: QImage) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(area, 6, 6)
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.fillPath(outline, colour("stage"))
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    if not image.isNull():
        size = (area.size() * painter.device().devicePixelRatio()).toSize()
        painter.drawImage(area, image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
    painter.restore()


class Portraits(QWidget):
    """Faces side by side at one size, each above its caption. One with no picture is a question mark."""

    def __init__(self) -> None:
        super().__init__()
        self.faces: list[tuple[QImage | None, str]] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 120)

    def sizeHint(self) -> QSize:
        return QSize(240, 240)

    def show_faces(self, *faces: tuple[QImage | None, str]) -> None:
        self.faces = list(faces)
        self.setAccessibleName(", ".join(caption for _, caption in faces))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        count, gap, line = max(len(self.faces), 1), 24, self.fontMetrics().height() + 10
        width = min((self.width() - gap * (count - 1)) / count, (self.height() - line) * ASPECT, 400)
        left, top = (self.width() - count * (width + gap) + gap) / 2, (self.height() - width / ASPECT - line) / 2
        with QPainter(self) as painter:
            for place, (image, caption) in enumerate(self.faces):
                area = QRectF(left + place * (width + gap), top, width, width / ASPECT)
                draw_portrait(painter, area, QImage() if image is None else image)
                if image is None:
                    font = self.font()
                    font.setPixelSize(max(1, round(width / 3)))
                    painter.setFont(font)
                    painter.setPen(colour("absent"))
                    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "?")
                painter.setFont(self.font())
                painter.setPen(colour("text"))
                text = self.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideRight, int(width + gap))
                below = QRectF(area.left() - gap / 2, area.bottom(), width + gap, line)
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, text)
