"""A trial: see a face for a moment, answer questions about it, and learn how well that found it."""

import io
import random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.attributes import UNKNOWN
from splitface_gui.lineup.clues import COMPARED, DESCRIBED, Clue
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.interview import Interview
from splitface_gui.lineup.roster import Roster
from splitface_gui.lineup.search import LikelihoodSearch, rank_of

QUESTIONS = 20
MODES = {"both": range(DESCRIBED.stop), "words": DESCRIBED, "comparisons": COMPARED}


def altered(jpeg: bytes, chance: random.Random) -> np.ndarray:
    """Cropped, mirrored and lit from one side, so that it is the face that must be remembered and not the picture."""
    picture = ImageOps.mirror(Image.open(io.BytesIO(jpeg)).convert("RGB"))
    width, height = picture.size
    left = chance.uniform(0.02, 0.08) * width
    top = chance.uniform(0, 0.03) * height
    pixels = np.asarray(picture.resize(picture.size, box=(left, top, left + 0.9 * width, top + 0.9 * height))) / 255
    slope = chance.choice((-0.2, 0.2))
    warmth = chance.uniform(-0.05, 0.05)
    light = np.linspace(1 - slope, 1 + slope, width)[:, None] * [1 + warmth, 1, 1 - warmth]
    return (255 * (pixels ** chance.uniform(0.9, 1.1) * light).clip(0, 1)).astype(np.uint8)


class Effect(NamedTuple):
    clue: Clue
    factor: float  # by which the answer multiplied the person's odds, given all the others


class Trial:
    """It can take a second to make, for a large gallery."""

    def __init__(self, gallery: Gallery, roster: Roster, mode: str, topics: list[int], chance: random.Random) -> None:
        """Of `topics`, it asks those that belong to the mode."""
        self.mode = mode
        self.person = chance.randrange(len(roster))
        second = gallery.second_portrait(roster.ids[self.person])
        self.other_photo = second is not None
        try:
            if second:
                photo, jpeg = second
                self.face = np.asarray(Image.open(io.BytesIO(jpeg)).convert("RGB"))
                roster = roster.without_photo(photo)  # the search must not know the photo that the witness sees
            else:
                self.face = altered(gallery.portrait(roster.ids[self.person]), chance)
        except OSError as error:
            raise SplitFaceError(f"{gallery.path}: the portrait of {roster.names[self.person]} is damaged") from error
        asked = [topic for topic in topics if topic in MODES[mode]]
        self.interview = Interview(LikelihoodSearch.of(roster), asked, unshown=self.person)

    @property
    def finished(self) -> bool:
        return len(self.interview.clues) >= QUESTIONS or self.interview.question is None

    @property
    def rank(self) -> int:
        return rank_of(self.person, self.interview.belief.probs)

    def _log_odds(self, probs: np.ndarray) -> float:
        return float(np.log(probs[self.person]) - np.log(np.delete(probs, self.person).sum()))

    def effects(self) -> list[Effect]:
        """Of the answers other than "don't know": the most helpful first, and the most misleading last."""
        clues = self.interview.clues
        with_all = self._log_odds(self.interview.belief.probs)
        effects = []
        for clue in clues:
            if clue.answer != UNKNOWN:
                without = self._log_odds(self.interview.search.scores([other for other in clues if other != clue]))
                effects.append(Effect(clue, float(np.exp(with_all - without))))
        return sorted(effects, key=lambda effect: -effect.factor)
