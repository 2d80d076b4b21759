"""A reading as one picture, for notebooks and scripts: each face beside its answers."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from splitface_gui.analysis.attributes import shown
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.drawing.colours import RAMP, blended, greyed
from splitface_gui.drawing.heat_picture import GROUND, INK, overlay
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE

_MAX_FACES = 8
_MARGIN = 14
_LINE = 21
_LABEL = 128  # the widths of a row's three parts
_BAR = 84
_WORDS = 92
_COLUMN = _LABEL + _BAR + _WORDS
_HEIGHT = 2 * ALIGNED_SIZE[1]  # of a face's picture
_WIDEST = 720  # of a frame
_MUTED = (152, 162, 179)
_TRACK = (52, 58, 70)
_YES = tuple(RAMP[185, :3].tolist())
_NO = tuple(RAMP[60, :3].tolist())


def _with_overlay(picture: np.ndarray, face: Evidence, matrix: np.ndarray, heatmap: str | None) -> np.ndarray:
    heat = AttributeView(face, heatmap).heatmap() if heatmap else None
    return blended(picture, affine.resample(overlay(face, heat), matrix, affine.size_of(picture)))


def _aligned(face: Evidence, heatmap: str | None) -> Image.Image:
    doubling = affine.scaling(2, 2)
    picture = affine.warp(face.detected.aligned.image, doubling, (2 * ALIGNED_SIZE[0], _HEIGHT))
    return Image.fromarray(_with_overlay(greyed(picture) if heatmap else picture, face, doubling, heatmap))


def _frame(frame: np.ndarray, faces: Sequence[Evidence], heatmap: str | None) -> Image.Image:
    factor = min(_HEIGHT / frame.shape[0], _WIDEST / frame.shape[1])
    width, height = (max(1, round(factor * side)) for side in affine.size_of(frame))
    resizing = affine.scaling(factor, factor)
    picture = affine.warp(frame, resizing, (width, height))
    picture = greyed(picture) if heatmap else picture
    for face in faces:
        matrix = affine.compose(resizing, affine.invert(face.detected.aligned.matrix))
        picture = _with_overlay(picture, face, matrix, heatmap)
    image = Image.fromarray(picture)
    draw = ImageDraw.Draw(image)
    for face in faces if len(faces) > 1 else ():
        box = (factor * face.detected.landmarks.box).tolist()
        draw.rectangle(box, outline=INK)
        draw.text((box[0] + 3, box[1]), str(face.detected.id), INK, font_size=14, stroke_width=2, stroke_fill=GROUND)
    return image


def _row(draw: ImageDraw.ImageDraw, left: int, y: int, view: AttributeView, font: ImageFont.FreeTypeFont) -> None:
    """As in the window, a solid bar is seen and a striped one inferred, and “can't tell” has none."""
    label = view.label
    while font.getlength(label) > _LABEL - 6:
        label = label[:-2] + "…"
    ink = INK if view.reliable else _MUTED
    draw.text((left, y), label, ink, font, "lm")
    middle = left + _LABEL + _BAR // 2
    draw.line((middle - _BAR // 2, y, middle + _BAR // 2, y), _TRACK)
    draw.line((middle, y - 7, middle, y + 7), _TRACK)
    if view.reliable:
        start, end = sorted((middle, middle + round((view.score - 0.5) * _BAR)))
        draw.rectangle((start, y - 5, end, y + 5), _YES if view.present else _NO)
        for x in () if view.seen else range(start + 1, end - 3, 7):
            draw.line((x, y + 5, x + 4, y - 5), GROUND, 2)
    draw.text((left + _LABEL + _BAR + 8, y), view.verdict, ink, font, "lm")


def _card(picture: Image.Image, title: str, views: Sequence[AttributeView]) -> Image.Image:
    font = ImageFont.load_default(13)
    assert isinstance(font, ImageFont.FreeTypeFont)
    rows = math.ceil(len(views) / 2)
    left = picture.width + 2 * _MARGIN
    height = max(picture.height, (rows + 2) * _LINE) + 2 * _MARGIN
    card = Image.new("RGB", (left + 2 * _COLUMN + _MARGIN, height), GROUND)
    card.paste(picture, (_MARGIN, _MARGIN))
    draw = ImageDraw.Draw(card)
    draw.text((left, _MARGIN), title, INK, font_size=16)
    for place, view in enumerate(views):
        column, line = divmod(place, rows)
        _row(draw, left + column * _COLUMN, _MARGIN + (line + 2) * _LINE, view, font)
    return card


def reading_picture(
    faces: Sequence[Evidence], frame: np.ndarray | None, heatmap: str | None, judgemental: bool
) -> np.ndarray:
    """RGB, with a card for each of the largest few faces. The first shows the whole `frame`, if there is one."""
    pictures = [_aligned(face, heatmap) for face in faces[:_MAX_FACES]] or [Image.new("RGB", (0, 0))]
    if frame is not None:
        pictures[0] = _frame(frame, faces, heatmap)
    cards = [] if faces else [_card(pictures[0], "No face", [])]
    for face, picture in zip(faces, pictures, strict=False):
        title = f"Face {face.detected.id}" + (f", one of {len(faces)}" if len(faces) > 1 else "")
        if heatmap:
            title += f". Orange is evidence for “{AttributeView(face, heatmap).label}”, and blue against."
        cards.append(
            _card(picture, title, [AttributeView(face, name) for name in shown(face.records.values(), judgemental)])
        )
    width = max(card.width for card in cards)
    sheet = Image.new("RGB", (width, sum(card.height for card in cards)), GROUND)
    top = 0
    for card in cards:
        sheet.paste(card, (width - card.width, top))
        top += card.height
    return np.array(sheet)


def as_png(picture: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "PNG")
    return file.getvalue()
