"""A trial: the user sees a face briefly, answers questions from memory, and learns how well that found the person."""

import random
from typing import NamedTuple

import numpy as np
from PIL import Image

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.attributes import NUM_ATTRIBUTES
from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS, PERSON, TRAIT_TOPICS, Clue
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.interview import MIN_ODDS_RATIO, Interview
from splitface_gui.lineup.portrait import decode_portrait
from splitface_gui.lineup.roster import Roster
from splitface_gui.lineup.search import LikelihoodSearch, rank_of

QUESTIONS = 20
MODES = {"both": range(PERSON), "words": TRAIT_TOPICS, "comparisons": ATTRIBUTE_TOPICS}
# The model makes mistakes too, so an answer counts as wrong only if the model contradicts it by this much.
_WRONG_LOGIT = 3.0  # a score below 5% for a yes, or above 95% for a no
_WRONG_DIFFERENCE = 1.5  # standard deviations in the opposite direction, for a comparison
_TRUSTED_CORRELATION = 0.5  # A rating that follows people's judgement less than this cannot prove them wrong.


def augmented(portrait: np.ndarray, rng: random.Random) -> np.ndarray:
    """Mirror, crop and relight a portrait, so that the user must remember the face and not the picture."""
    height, width = portrait.shape[:2]
    left = rng.uniform(0.02, 0.08) * width
    top = rng.uniform(0, 0.03) * height
    crop = left, top, left + 0.9 * width, top + 0.9 * height
    pixels = np.asarray(Image.fromarray(portrait[:, ::-1]).resize((width, height), box=crop)) / 255
    slope = rng.choice((-0.2, 0.2))
    warmth = rng.uniform(-0.05, 0.05)
    light = np.linspace(1 - slope, 1 + slope, width)[:, None] * [1 + warmth, 1, 1 - warmth]
    return (255 * (pixels ** rng.uniform(0.9, 1.1) * light).clip(0, 1)).astype(np.uint8)


class Effect(NamedTuple):
    clue: Clue
    odds_ratio: float  # the target's odds with all the answers, divided by their odds without this one


class Trial:
    """Making one can take a second for a large gallery."""

    def __init__(self, gallery: Gallery, roster: Roster, mode: str, topics: list[int], rng: random.Random) -> None:
        """The trial asks about those `topics` that belong to its mode."""
        self.mode = mode
        self.target = rng.randrange(len(roster))
        second = gallery.second_portrait(roster.ids[self.target])
        self.other_photo = second is not None
        photo_id, jpeg = second or (
            int(roster.photo_ids[roster.first_photos[self.target]]),
            gallery.portrait(roster.ids[self.target]),
        )
        try:
            self.face = decode_portrait(jpeg) if second else augmented(decode_portrait(jpeg), rng)
        except OSError as error:
            raise SplitFaceError(f"{gallery.path}: the portrait of {roster.names[self.target]} is damaged") from error
        shown = roster.photo_ids.tolist().index(photo_id)
        self._shown_ratings, self._shown_logits = roster.photo_ratings[shown], roster.photo_logits[shown]
        # Where it has another photo to go on, the search must not use the one that the witness saw.
        search = LikelihoodSearch.of(roster.without_photo(photo_id) if second else roster)
        self.interview = Interview(search, [topic for topic in topics if topic in MODES[mode]], excluded=self.target)

    @property
    def finished(self) -> bool:
        return len(self.interview.clues) >= QUESTIONS or self.interview.question is None

    @property
    def rank(self) -> int:
        return rank_of(self.target, self.interview.posterior.probs)

    def _odds(self, clues: list[Clue]) -> float:
        probs = self.interview.search.scores(clues)
        return float(probs[self.target] / np.delete(probs, self.target).sum())

    def _is_wrong(self, clue: Clue) -> bool:
        """Whether the photo that the witness saw clearly contradicts an answer, as the model reads that photo."""
        reference, topic, answer = clue
        if topic in TRAIT_TOPICS:
            return answer * self._shown_logits[topic - NUM_ATTRIBUTES] < -_WRONG_LOGIT
        if self.interview.search.mixture.default.reference_variances[reference, topic] > 1 - _TRUSTED_CORRELATION**2:
            return False
        # People's answers may have corrected the model's rating of the target, so the gallery must agree too.
        ratings = self.interview.search.ratings.values[:, topic]
        differences = np.array([self._shown_ratings[topic], ratings[self.target]]) - ratings[reference]
        return bool((answer * differences < -_WRONG_DIFFERENCE).all())

    def helped_and_misled(self) -> tuple[list[Effect], list[Effect]]:
        """List the answers that raised the target's odds, and the wrong answers that lowered them, strongest first.

        A right answer can lower the odds too, for example when others fit it better. It is in neither list.
        """
        clues = self.interview.clues
        odds = self._odds(clues)
        effects = [Effect(clue, odds / self._odds([other for other in clues if other != clue])) for clue in clues]
        effects.sort(key=lambda effect: effect.odds_ratio)
        helped = [each for each in reversed(effects) if each.odds_ratio >= MIN_ODDS_RATIO]
        misled = [each for each in effects if each.odds_ratio <= 1 / MIN_ODDS_RATIO and self._is_wrong(each.clue)]
        return helped, misled
