"""Migrating a gallery of format 1, which has no trait logits. Its photos are gone, so its portraits are scored."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.gallery import UNSCORED, Gallery, PhotoScores
from splitface_gui.lineup.roster import Roster

_BATCH = 50  # This many people are saved at once, so an interrupted run loses little.


def _score_portraits(
    gallery: Gallery, people: list[int], progress: Callable[[float], object]
) -> dict[int, PhotoScores]:
    # These are imported late because most galleries are searched without loading the networks.
    from splitface_gui.analysis.analyzer import Analyzer
    from splitface_gui.lineup.build import main_face, photo_scores
    from splitface_gui.lineup.portrait import decode_portrait

    analyzer = Analyzer()
    scores = dict.fromkeys(people, UNSCORED)
    for start in range(0, len(people), _BATCH):
        batch = people[start : start + _BATCH]
        for done, person in enumerate(batch, start):
            progress(done / len(people))
            with contextlib.suppress(OSError):  # A damaged portrait stays unscored.
                image = decode_portrait(gallery.portrait(person))
                if faces := analyzer.read(image).faces:
                    scores[person] = photo_scores(main_face(faces, image).evidence)
        with contextlib.suppress(SplitFaceError):  # A read-only gallery is scored again each time it opens.
            gallery.add_scores({person: scores[person] for person in batch})
    return scores


def scored_roster(gallery: Gallery, progress: Callable[[float], object] = float) -> Roster:
    """Return the gallery's roster, after scoring the portrait of anyone who has no trait logits yet."""
    unscored = gallery.unscored_people()
    scores = _score_portraits(gallery, unscored, progress) if unscored else {}
    roster = gallery.roster()
    logits, clarity = roster.photo_logits.copy(), roster.photo_clarity.copy()
    for person, row in zip(roster.ids.tolist(), roster.first_photos, strict=True):
        if person in scores:
            logits[row], clarity[row] = scores[person]
    return replace(roster, photo_logits=logits, photo_clarity=clarity)
