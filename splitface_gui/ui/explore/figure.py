"""A scene with its bars beside it, as a picture to save, copy or record. Any thread may draw one."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QImage, QPainter

from splitface_gui.analysis.comparison import Comparison
from splitface_gui.face import affine
from splitface_gui.ui.explore.overlays import backdrop, draw_overlays, draw_tag
from splitface_gui.ui.explore.rows import CAVEAT, draw_table, draw_words
from splitface_gui.ui.explore.scene import Scene
from splitface_gui.ui.theme import colour

_HEIGHT, _BARS, _MARGIN, _HEAD, _FOOT = 720, 460, 14, 48, 24


def type_of(pixels: float, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(max(1, round(pixels)))
    font.setBold(bold)
    return font


def draw_figure(scene: Scene, scores: Comparison | None, ratio: int = 1) -> QImage:
    """Never mirrored, so that left and right agree with the segments' names."""
    width, height = affine.size_of(scene.image)
    area = QRectF(0, 0, min(max(2 * round(_HEIGHT * width / height / 2), 360), 1280), _HEIGHT)
    scale = min(area.width() / width, area.height() / height)
    view = affine.scaling(scale, scale, (area.width() - scale * width) / 2, (area.height() - scale * height) / 2)
    figure = QImage(ratio * (int(area.width()) + _BARS), ratio * _HEIGHT, QImage.Format.Format_RGB32)
    figure.setDevicePixelRatio(ratio)
    figure.fill(colour("panel"))
    side = QRectF(area.right(), 0, _BARS, _HEIGHT).adjusted(_MARGIN, _MARGIN / 2, -_MARGIN / 2, 0)
    with QPainter(figure) as painter:
        painter.setFont(type_of(13))
        painter.fillRect(area, colour("stage"))
        painter.drawImage(*backdrop(scene, view, area, ratio))
        draw_overlays(painter, scene, view, area)
        if scores:
            draw_table(
                painter, side.adjusted(0, _HEAD, 0, -_FOOT), scores, list(scores.rows), scene.selection.attribute
            )
            painter.setPen(colour("text"))
            painter.setFont(type_of(13, bold=True))
            painter.drawText(side, Qt.TextFlag.TextWordWrap, f"{scores.headline} {scores.footnote}")
        else:
            draw_tag(painter, QPointF(area.center().x(), 28), "No face", centred=True)
        painter.setFont(type_of(11))
        draw_words(painter, side.adjusted(0, side.height() - _FOOT, 0, 0), f"SplitFace. {CAVEAT}", "muted")
    figure.setDevicePixelRatio(1)
    return figure
