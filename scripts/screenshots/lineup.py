"""Make docs/images/lineup.png, which shows a search. Its faces are drawn, so it needs no data and shows nobody."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from scripts.rebuild import ROOT
from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES, NUM_ATTRIBUTES, TRAITS
from splitface_gui.lineup.clues import NO, NOBODY, TOPICS, YES
from splitface_gui.lineup.fit import shipped_fit
from splitface_gui.lineup.gallery import Gallery, PhotoScores
from splitface_gui.lineup.portrait import SIZE
from splitface_gui.places import data_folder
from splitface_gui.ui.application import application
from splitface_gui.ui.lineup.tab import LineupTab
from splitface_gui.ui.theme import apply_theme

_SUPERSAMPLING = 3  # Faces are drawn this many times larger and then reduced, for smooth edges.


def draw_face(ratings: np.ndarray) -> bytes:
    """Draw a cartoon face with roughly these ratings, as a JPEG file."""
    rated = dict(zip(ATTRIBUTE_NAMES, ratings.clip(-2, 2), strict=True))
    picture = Image.new("RGB", (SIZE[0] * _SUPERSAMPLING, SIZE[1] * _SUPERSAMPLING), "#c9d6e3")
    pen = ImageDraw.Draw(picture)

    def shade(name: str, low: tuple[int, ...], high: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(int(np.interp(rated[name], (-2, 2), ends)) for ends in zip(low, high, strict=True))

    def box(x: float, y: float, across: float, down: float) -> list[float]:
        return [_SUPERSAMPLING * edge for edge in (132 + x - across, y - down, 132 + x + across, y + down)]

    skin, line = (
        shade("skin_colour", (252, 222, 196), (140, 92, 62)),
        shade("skin_colour", (205, 155, 125), (90, 55, 36)),
    )
    brow = shade("eyebrow_colour", (170, 125, 70), (30, 22, 20))
    hair = (190, 190, 194) if rated["age"] > 0.8 else brow
    width, height = 78 + 4 * rated["face_width"] + 2 * rated["figure"], 104 + 5 * rated["face_length"]
    pen.ellipse(box(0, 150, width + 18, 118) if rated["gender"] < 0 else box(0, 122, width + 5, 84), hair)
    pen.ellipse(box(0, 345, 125, 70), "#44546a")
    pen.ellipse(box(0, 255, 36, 48), line)
    pen.ellipse(box(0, 162, width, height), skin)
    if rated["forehead_hair"] > 0.5:
        pen.chord(box(0, 108, width - 4, 56), 180, 360, hair)
    if rated["facial_hair"] > 0.7:
        pen.chord(box(0, 162, width, height), 20, 160, hair)
    for side in (-1, 1):
        eye, lift = 13 + 1.5 * rated["eye_size"], 16 + 2 * rated["eye_to_eyebrow"]
        pen.ellipse(box(side * 36, 146, eye, eye * 0.55), "white")
        pen.ellipse(box(side * 36, 146, 6, 6), "#33261f")
        arch = box(
            side * (37 + 2 * rated["inter_eyebrow"]),
            146 - lift,
            22 + 2 * rated["eyebrow_length"],
            10 + 2 * rated["eyebrow_shape"],
        )
        pen.arc(arch, 200, 340, brow, round(_SUPERSAMPLING * (5 + 1.5 * rated["eyebrow_thickness"])))
        if rated["spectacles"] > 1:
            pen.ellipse(box(side * 34, 148, 28, 20), outline="#22262e", width=3 * _SUPERSAMPLING)
    nose = 182 + 3 * rated["nose_length"]
    pen.arc(box(0, nose, 16 + 3 * rated["nose_width"], 10), 0, 180, line, 4 * _SUPERSAMPLING)
    mouth = box(
        0, nose + 35 + 2 * rated["nose_to_mouth"], 28 + 4 * rated["mouth_width"], 7 + 2 * rated["lip_thickness"]
    )
    pen.ellipse(mouth, "#b05a55")
    picture.reduce(_SUPERSAMPLING).save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()


def drawn_scores(ratings: np.ndarray) -> PhotoScores:
    """The scores of the traits that `draw_face` shows. The others are absent."""
    rated = dict(zip(ATTRIBUTE_NAMES, ratings, strict=True))
    leanings = {
        "Eyeglasses": rated["spectacles"] - 1,
        "No_Beard": 0.7 - rated["facial_hair"],
        "Gray_Hair": rated["age"] - 0.8,
        "Bangs": rated["forehead_hair"] - 0.5,
        "Male": rated["gender"],
    }
    return PhotoScores(np.array([6 * np.sign(leanings.get(trait, -1)) for trait in TRAITS]), np.ones(NUM_ATTRIBUTES))


def drawn_gallery(path: Path, people: int) -> Gallery:
    gallery = Gallery(path, create=True)
    everyone = np.random.default_rng(0).multivariate_normal(
        np.zeros(NUM_ATTRIBUTES), shipped_fit().covariance.same_photo, people
    )
    for number, ratings in enumerate(everyone, 1):
        gallery.add_photo(f"Drawing {number}", "", ratings, draw_face(ratings), drawn_scores(ratings))
    return gallery


def rebuild(data: Path) -> None:
    app = application()
    apply_theme("light")
    tab = LineupTab()
    tab.resize(1200, 640)
    tab.show()
    gallery = drawn_gallery(data_folder() / "Drawings.lineup", 60)
    tab.open_gallery(gallery.path)
    while tab.job.busy:
        app.processEvents()
    tab.page_buttons["Search"].click()
    tab.search.steps.setCurrentIndex(1)
    assert tab.search.interview
    roster = gallery.roster()
    target = roster.automatic_ratings[:, ATTRIBUTE_NAMES.index("spectacles")].argmax()
    for trait in ("Eyeglasses", "No_Beard", "Gray_Hair", "Bangs"):
        answer = YES if roster.trait_logits[target, TRAITS.index(trait)] > 0 else NO
        tab.search.interview.set_answer(NOBODY, TOPICS.index(trait), answer)
    tab.search.attribute.activated.emit(tab.search.attribute.findText("Nose width"))
    app.processEvents()
    tab.grab().save(str(ROOT / "docs" / "images" / "lineup.png"))
    tab.shut_down()
