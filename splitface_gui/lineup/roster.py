"""Everything that a gallery knows at one moment, but for its portraits."""

import functools
import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from splitface_gui.lineup.attributes import COUNT
from splitface_gui.lineup.comparisons import Comparisons


def name_key(name: str) -> str:
    """Names that differ only in letter case, spacing or the encoding of accents are one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True, eq=False)
class Roster:
    """People are numbered from 0 here, in the order that they were added."""

    ids: np.ndarray  # the gallery's own number for each, which outlasts changes to the others
    names: list[str]
    photos: np.ndarray  # (photos, 24): automatic ratings, NaN where hidden
    owners: np.ndarray  # (photos,): whom each shows, in order
    photo_ids: np.ndarray  # (photos,): the gallery's own numbers
    scores: np.ndarray  # (photos, 40): the traits' logits, NaN where unread
    clarity: np.ndarray  # (photos, 24): how plainly each attribute shows, from 0 to 1; NaN where unread
    given: Comparisons
    annotators: np.ndarray  # who gave each row of comparisons
    asked: np.ndarray  # (rows, 24): true where they answered, if only with "don't know"

    def __len__(self) -> int:
        return len(self.names)

    def _means(self, table: np.ndarray) -> np.ndarray:
        sums, counts = np.zeros((2, len(self), table.shape[1]))
        np.add.at(sums, self.owners, np.nan_to_num(table))
        np.add.at(counts, self.owners, ~np.isnan(table))
        return np.where(counts > 0, sums / counts.clip(1), np.nan)

    @functools.cached_property
    def automatic(self) -> np.ndarray:
        """(people, 24): the mean over the photos in which the attribute is in view."""
        return self._means(self.photos)

    @property
    def traits(self) -> np.ndarray:
        """(people, 40): the mean logits."""
        return self._means(self.scores)

    @property
    def first_photos(self) -> np.ndarray:
        """(people,): the row of the photo that gave each their portrait."""
        return np.searchsorted(self.owners, np.arange(len(self)))

    @property
    def portrait_clarity(self) -> np.ndarray:
        """(people, 24): it is the portrait that people are shown, whatever the other photos had in view."""
        rows = self.first_photos
        return np.nan_to_num(self.clarity[rows], nan=0.5) * ~np.isnan(self.photos[rows])

    def without_photo(self, photo_id: int) -> "Roster":
        """As if nothing had been read from that photo."""
        gone = (self.photo_ids == photo_id)[:, None]
        return replace(self, photos=np.where(gone, np.nan, self.photos), scores=np.where(gone, np.nan, self.scores))

    def spellings(self) -> dict[str, str]:
        """Each annotator's name by its key, so that Sam and SAM stay one annotator."""
        return {name_key(name): name for name in set(self.annotators.tolist())}

    def photo(self, number: int) -> np.ndarray:
        """(people, 24): the ratings of each person's first photo for 0, and so on; NaN for those with fewer."""
        rows = np.flatnonzero(np.arange(len(self.owners)) - np.searchsorted(self.owners, self.owners) == number)
        ratings = np.full((len(self), COUNT), np.nan)
        ratings[self.owners[rows]] = self.photos[rows]
        return ratings
