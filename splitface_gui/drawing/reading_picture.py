"""A reading as one picture, for notebooks and scripts: each face beside its answers."""

import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from splitface_gui.analysis.attributes import shown
from splitface_gui.analysis.comparison import Comparison
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.drawing.answer_rows import Layout, Section, lay_out_rows, section_of
from splitface_gui.drawing.colours import THEMES
from splitface_gui.drawing.overlay import with_overlays
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE

_MAX_FACES = 8
_UNIT, _TYPE, _MARGIN = 14, 13, 14  # pixels
_COLUMN = 19  # units
_HEIGHT, _WIDEST = 2 * ALIGNED_SIZE[1], 720  # of a face's picture, and of a frame's
_INKS = THEMES["dark"]


def _picture(image: np.ndarray, faces: Sequence[Evidence], heatmap: str | None) -> Image.Image:
    """The faces in this frame, numbered if there are several."""
    factor = min(_HEIGHT / image.shape[0], _WIDEST / image.shape[1])
    heats = [(face, AttributeView(face, heatmap).heatmap() if heatmap else None) for face in faces]
    picture = Image.fromarray(with_overlays(image, factor, heats, grey=bool(heatmap)))
    draw = ImageDraw.Draw(picture)
    for face in faces if len(faces) > 1 else ():
        box = (factor * face.detected.landmarks.box).tolist()
        draw.rectangle(box, outline="white")
        draw.text((box[0] + 3, box[1]), str(face.detected.id), font_size=14, stroke_width=2, stroke_fill="black")
    return picture


def _close_up(face: Evidence, heatmap: str | None) -> Image.Image:
    """The aligned face, drawn as if it were the frame."""
    aligned = replace(face.detected.aligned, matrix=affine.scaling(1, 1))
    return _picture(aligned.image, [replace(face, detected=replace(face.detected, aligned=aligned))], heatmap)


def _paint(draw: ImageDraw.ImageDraw, layout: Layout, left: int, top: int) -> None:
    for shape in layout.shapes:
        x, y, width, height = (_UNIT * length for length in shape.box)
        x, y, text, size = left + x, top + y, shape.text, _TYPE * shape.size
        if text is None:
            draw.rounded_rectangle((x, y, x + width, y + height), 5, _INKS[shape.ink])
            continue
        while len(text) > 1 and draw.textlength(text, font_size=size) > width:
            text = text[:-2] + "…"
        place, anchor = (x + width, "rm") if shape.align == "right" else (x, "lm")
        draw.text((place, y + height / 2), text, _INKS[shape.ink], anchor=anchor, font_size=size)


def _card(picture: Image.Image, title: str, layouts: Sequence[Layout]) -> Image.Image:
    left, pitch = picture.width + 2 * _MARGIN, _COLUMN * _UNIT + _MARGIN
    height = max([picture.height, *(round(_UNIT * (layout.height + 2)) for layout in layouts)]) + 2 * _MARGIN
    card = Image.new("RGB", (left + 2 * pitch, height), _INKS["window"])
    card.paste(picture, (_MARGIN, _MARGIN))
    draw = ImageDraw.Draw(card)
    draw.text((left, _MARGIN), title, _INKS["text"], font_size=15)
    for column, layout in enumerate(layouts):
        _paint(draw, layout, left + column * pitch, _MARGIN + 2 * _UNIT)
    return card


def _columns(face: Evidence, judgemental: bool) -> list[Layout]:
    """What it sees or cannot tell, and then what it does not see."""
    rows = Comparison(shown(face.records.values(), judgemental), face).rows
    sides = ([row for row in rows if (section_of(row) == Section.NO) == absent] for absent in (False, True))
    return [lay_out_rows(side, _COLUMN) for side in sides]


def reading_picture(
    faces: Sequence[Evidence], frame: np.ndarray | None, heatmap: str | None, judgemental: bool
) -> np.ndarray:
    """RGB, with a card for each of the largest few faces. The first shows the whole `frame`, if there is one."""
    pictures = [_close_up(face, heatmap) for face in faces[:_MAX_FACES]] or [Image.new("RGB", (0, 0))]
    if frame is not None:
        pictures[0] = _picture(frame, faces, heatmap)
    cards = [] if faces else [_card(pictures[0], "No face", [])]
    for face, picture in zip(faces, pictures, strict=False):
        title = f"Face {face.detected.id}" + (f", one of {len(faces)}" if len(faces) > 1 else "")
        if heatmap:
            title += f". Orange is evidence for “{face.records[heatmap].label}”, and blue against."
        cards.append(_card(picture, title, _columns(face, judgemental)))
    width = max(card.width for card in cards)
    padded = (np.pad(np.asarray(card), ((0, 0), (width - card.width, 0), (0, 0)), "edge") for card in cards)
    return np.vstack(list(padded))


def as_png(picture: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "PNG")
    return file.getvalue()
