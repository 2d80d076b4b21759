"""A snapshot of a gallery as arrays: everything in it except the portraits."""

import functools
import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES
from splitface_gui.lineup.comparisons import Comparisons


def name_key(name: str) -> str:
    """Normalise a name, so that letter case, spacing and the encoding of accents make no difference."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True, eq=False)
class Roster:
    """People are indexed from 0, in the order in which they were added. Photos are sorted by person."""

    ids: np.ndarray  # (people,): their ids in the database, which stay the same when someone else is removed
    names: list[str]
    photo_ids: np.ndarray  # (photos,): their ids in the database
    owners: np.ndarray  # (photos,): the index of the person in each photo
    photo_ratings: np.ndarray  # (photos, 24): automatic ratings, NaN where that part of the face is hidden
    photo_logits: np.ndarray  # (photos, 40): the traits' logits, NaN for a photo that has not been scored
    photo_clarity: np.ndarray  # (photos, 24): see `attribute_clarity`; NaN for a photo that has not been scored
    given: Comparisons  # the comparisons that people gave, as opposed to inferred ones
    annotators: np.ndarray  # the name of the person who gave each row of `given`
    asked: np.ndarray  # (rows of `given`, 24): true where there is an answer, even if it is "don't know"

    def __len__(self) -> int:
        return len(self.names)

    def _mean_by_person(self, table: np.ndarray) -> np.ndarray:
        sums, counts = np.zeros((2, len(self), table.shape[1]))
        np.add.at(sums, self.owners, np.nan_to_num(table))
        np.add.at(counts, self.owners, ~np.isnan(table))
        return np.where(counts > 0, sums / counts.clip(1), np.nan)

    @functools.cached_property
    def automatic_ratings(self) -> np.ndarray:
        """(people, 24): the mean rating over those photos of each person in which the attribute is visible."""
        return self._mean_by_person(self.photo_ratings)

    @property
    def trait_logits(self) -> np.ndarray:
        """(people, 40): the mean logits over each person's photos."""
        return self._mean_by_person(self.photo_logits)

    @property
    def first_photos(self) -> np.ndarray:
        """(people,): the index of each person's first photo, from which their portrait was cropped."""
        return np.searchsorted(self.owners, np.arange(len(self)))

    @property
    def portrait_clarity(self) -> np.ndarray:
        """(people, 24): the clarity of each person's portrait, which is the only photo of them that a witness sees."""
        rows = self.first_photos
        return np.nan_to_num(self.photo_clarity[rows], nan=0.5) * ~np.isnan(self.photo_ratings[rows])

    def without_photo(self, photo_id: int) -> "Roster":
        """Return a copy in which one photo has no ratings or logits."""
        blank = np.where(self.photo_ids == photo_id, np.nan, 0)[:, None]
        return replace(self, photo_ratings=self.photo_ratings + blank, photo_logits=self.photo_logits + blank)

    def annotator_spellings(self) -> dict[str, str]:
        """Map each annotator's `name_key` to their stored name, so that Sam and SAM stay one annotator."""
        return {name_key(name): name for name in set(self.annotators.tolist())}

    def nth_photo_ratings(self, n: int) -> np.ndarray:
        """(people, 24): the ratings of each person's photo number `n`, from 0. They are NaN if there is none."""
        rows = np.flatnonzero(np.arange(len(self.owners)) - self.first_photos[self.owners] == n)
        ratings = np.full((len(self), NUM_ATTRIBUTES), np.nan)
        ratings[self.owners[rows]] = self.photo_ratings[rows]
        return ratings
