"""Makes docs/images/lineup.png: twenty questions in a gallery of drawn faces, since real galleries are private."""

import io
import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from splitface_gui.lineup.attributes import COUNT, NAMES, TRAITS, answers_to
from splitface_gui.lineup.clues import NO, NOBODY, TOPICS, YES
from splitface_gui.lineup.fitted import shipped
from splitface_gui.lineup.gallery import Gallery, Look
from splitface_gui.lineup.portrait import SIZE
from splitface_gui.ui.application import application
from splitface_gui.ui.lineup.tab import LineupTab
from splitface_gui.ui.theme import apply_theme

_FINE = 3  # drawn this much larger, for smooth edges


def drawn(ratings: np.ndarray) -> bytes:
    """A face with these ratings, more or less."""
    rated = dict(zip(NAMES, ratings.clip(-2, 2), strict=True))
    picture = Image.new("RGB", (SIZE[0] * _FINE, SIZE[1] * _FINE), "#c9d6e3")
    pen = ImageDraw.Draw(picture)

    def shade(name: str, low: tuple[int, ...], high: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(int(np.interp(rated[name], (-2, 2), ends)) for ends in zip(low, high, strict=True))

    def box(x: float, y: float, across: float, down: float) -> list[float]:
        return [_FINE * edge for edge in (132 + x - across, y - down, 132 + x + across, y + down)]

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
        pen.arc(arch, 200, 340, brow, round(_FINE * (5 + 1.5 * rated["eyebrow_thickness"])))
        if rated["spectacles"] > 1:
            pen.ellipse(box(side * 34, 148, 28, 20), outline="#22262e", width=3 * _FINE)
    nose = 182 + 3 * rated["nose_length"]
    pen.arc(box(0, nose, 16 + 3 * rated["nose_width"], 10), 0, 180, line, 4 * _FINE)
    mouth = box(
        0, nose + 35 + 2 * rated["nose_to_mouth"], 28 + 4 * rated["mouth_width"], 7 + 2 * rated["lip_thickness"]
    )
    pen.ellipse(mouth, "#b05a55")
    picture.reduce(_FINE).save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()


def look(ratings: np.ndarray) -> Look:
    """The scores of the traits that `drawn` shows. The others are absent."""
    rated = dict(zip(NAMES, ratings, strict=True))
    leanings = {
        "Eyeglasses": rated["spectacles"] - 1,
        "No_Beard": 0.7 - rated["facial_hair"],
        "Gray_Hair": rated["age"] - 0.8,
        "Bangs": rated["forehead_hair"] - 0.5,
        "Male": rated["gender"],
    }
    return Look(np.array([6 * np.sign(leanings.get(trait, -1)) for trait in TRAITS]), np.ones(COUNT))


def drawn_gallery(path: Path, people: int) -> Gallery:
    gallery = Gallery(path, create=True)
    everyone = np.random.default_rng(0).multivariate_normal(np.zeros(COUNT), shipped().stability.same_photo, people)
    for number, ratings in enumerate(everyone, 1):
        gallery.add_photo(f"Drawing {number}", "", ratings, drawn(ratings), look(ratings))
    return gallery


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SPLITFACE_HOME"] = folder  # or this would become the user's last gallery
        running = application()
        apply_theme("light")
        tab = LineupTab()
        tab.resize(1200, 640)
        tab.show()
        gallery = drawn_gallery(Path(folder) / "Drawings.lineup", 60)
        tab.open_gallery(gallery.path)
        while tab.job.busy:
            running.processEvents()
        tab.page_buttons["Search"].click()
        tab.search.steps.setCurrentIndex(1)
        interview = tab.search.interview
        assert interview
        roster = gallery.roster()
        sought = roster.automatic[:, NAMES.index("spectacles")].argmax()
        for trait in ("Eyeglasses", "No_Beard", "Gray_Hair", "Bangs"):
            interview.say(NOBODY, TOPICS.index(trait), YES if roster.traits[sought, TRAITS.index(trait)] > 0 else NO)
        for name in ("age", "gender", "eyebrow_colour"):
            reference, topic, _ = next(offer for offer in interview.offers if TOPICS[offer.topic] == name)
            difference = roster.automatic[sought, topic] - roster.automatic[reference, topic]
            interview.say(reference, topic, int(answers_to(difference)))
        tab.search.attribute.activated.emit(tab.search.attribute.findText("Nose width"))
        running.processEvents()
        tab.grab().save(str(Path(__file__).parents[1] / "docs" / "images" / "lineup.png"))
        tab.shut_down()


if __name__ == "__main__":
    main()
