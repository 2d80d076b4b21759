"""Scoring the people of a format 1 gallery from their portraits, since it kept no scores and no photos."""

import contextlib
import io
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from PIL import Image

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.gallery import UNREAD, Gallery, Look
from splitface_gui.lineup.roster import Roster

_BATCH = 50  # people saved at once, so that a run that is stopped goes on near where it was


def _looks(gallery: Gallery, people: list[int], progress: Callable[[float], object]) -> Iterator[tuple[int, Look]]:
    from splitface_gui.analysis.analyzer import Analyzer  # most galleries are searched without the networks
    from splitface_gui.lineup.build import read_look, subject

    analyzer = Analyzer()
    for done, person in enumerate(people):
        progress(done / len(people))
        try:
            image = np.asarray(Image.open(io.BytesIO(gallery.portrait(person))).convert("RGB"))
        except OSError:
            yield person, UNREAD
        else:
            faces = analyzer.read(image).faces
            yield person, read_look(subject(faces, image).evidence) if faces else UNREAD


def scored_roster(gallery: Gallery, progress: Callable[[float], object] = float) -> Roster:
    """The roster, with everyone's scores. A gallery that cannot be written is scored anew each time."""
    looks: dict[int, Look] = {}
    if people := gallery.unread_portraits():
        stream = _looks(gallery, people, progress)
        while batch := dict(itertools.islice(stream, _BATCH)):
            looks |= batch
            with contextlib.suppress(SplitFaceError):
                gallery.add_looks(batch)
    roster = gallery.roster()
    scores = roster.scores.copy()
    clarity = roster.clarity.copy()
    for person, row in zip(roster.ids.tolist(), roster.first_photos, strict=True):
        if look := looks.get(person):
            scores[row] = look.scores
            clarity[row] = look.clarity
    return replace(roster, scores=scores, clarity=clarity)
