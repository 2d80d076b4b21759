"""A scene with its bars beside it, as a picture to save, copy or record. Any thread may draw one."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QImage, QPainter

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face import affine
from splitface_gui.ui.explore.rows import LEFT, draw_row
from splitface_gui.ui.explore.scene import Scene, backdrop, draw_overlays, draw_tag
from splitface_gui.ui.theme import colour

_HEIGHT, _BARS, _MARGIN, _FOOT = 720, 330, 14, 24


def draw_figure(scene: Scene, names: Sequence[str], unpainted: Evidence | None = None, ratio: int = 1) -> QImage:
    """Never mirrored, so that left and right agree with the segments' names."""
    width, height = affine.size_of(scene.image)
    area = QRectF(0, 0, min(max(2 * round(_HEIGHT * width / height / 2), 360), 1280), _HEIGHT)
    scale = min(area.width() / width, area.height() / height)
    view = affine.scaling(scale, scale, (area.width() - scale * width) / 2, (area.height() - scale * height) / 2)
    figure = QImage(ratio * (int(area.width()) + _BARS), ratio * _HEIGHT, QImage.Format.Format_RGB32)
    figure.setDevicePixelRatio(ratio)
    figure.fill(colour("panel"))
    font = QFont()
    font.setPixelSize(13)
    with QPainter(figure) as painter:
        painter.setFont(font)
        painter.fillRect(area, colour("stage"))
        painter.drawImage(*backdrop(scene.image, view, area, ratio))
        draw_overlays(painter, scene, view, area)
        if not scene.faces:
            draw_tag(painter, QPointF(area.center().x(), 28), "No face", centred=True)
        pitch = min(24, (_HEIGHT - _FOOT - _MARGIN) / max(len(names), 1))
        for number, name in enumerate(names):
            box = QRectF(area.right() + _MARGIN, _MARGIN / 2 + number * pitch, _BARS - 2 * _MARGIN, pitch)
            if name == scene.attribute:
                painter.fillRect(box.adjusted(-_MARGIN, 0, _MARGIN, 0), colour("selected"))
            draw_row(painter, box, name, scene.chosen, unpainted)
        font.setPixelSize(11)
        painter.setFont(font)
        painter.setPen(colour("muted"))
        foot = QRectF(area.right() + _MARGIN, _HEIGHT - _FOOT - 2, _BARS, _FOOT)
        painter.drawText(foot, LEFT, "SplitFace: impressions, not facts about a person")
    figure.setDevicePixelRatio(1)
    return figure
