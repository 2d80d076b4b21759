"""Following faces through video: each keeps its id, and its points stay steady."""

import itertools
from dataclasses import dataclass

import numpy as np

from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.mesh import from_mesh
from splitface_gui.face.points import SAME_FACE, Landmarks, overlap

_SEARCH_EVERY = 0.5  # seconds, while every face is in hand
_REMEMBER = 2.0  # seconds that a lost face's id waits for it
_MAX_GAP = 0.5  # seconds between frames, beyond which the last frame says little about this one
_JITTER, _MOVEMENT, _DRIFT = 0.15, 0.014, 0.12  # the least blend, then two distances in face heights


def _distance(a: Landmarks, b: Landmarks) -> float:
    return float(np.sqrt(np.square(a.points - b.points).sum(axis=1).mean()) / (b.box[3] - b.box[1]))


def steadied(before: Landmarks, now: Landmarks) -> Landmarks:
    """Small changes are mostly noise, and are averaged. Large ones pass whole, so the lag is bounded at any speed."""
    blend = float(np.clip((_distance(before, now) / _MOVEMENT) ** 2, _JITTER, 1))
    return from_mesh(before.mesh + blend * (now.mesh - before.mesh))


@dataclass
class _Track:
    face: Landmarks
    seen: float


class Tracker:
    def __init__(self, finder: FaceFinder) -> None:
        self._finder, self._tracks = finder, dict[int, _Track]()
        self._ids, self._turns = itertools.count(), itertools.count()
        self._time: float | None = None
        self._searched = 0.0

    def update(self, image: np.ndarray, time: float) -> dict[int, Landmarks]:
        """The frame's faces by id, largest first."""
        last, self._time = self._time, time
        continuous = last is not None and 0 <= time - last <= _MAX_GAP
        in_hand = {number: track.face for number, track in self._tracks.items() if track.seen == last}
        self._tracks = {
            n: track for n, track in self._tracks.items() if n in in_hand or abs(time - track.seen) <= _REMEMBER
        }

        faces: dict[int, Landmarks] = {}
        for number, before in in_hand.items() if continuous else ():
            if (face := self._finder.follow(image, before)) and all(
                overlap(face.box, other.box) < 0.7 for other in faces.values()
            ):
                faces[number] = steadied(before, face)
        if not faces or len(faces) < len(self._tracks) or time - self._searched >= _SEARCH_EVERY:
            self._searched = time
            self._take_in(
                self._finder.find(image, next(self._turns) if continuous else None, list(faces.values())), faces
            )
        self._tracks |= {number: _Track(face, time) for number, face in faces.items()}
        return dict(sorted(faces.items(), key=lambda item: -item[1].area))

    def _take_in(self, found: list[Landmarks], faces: dict[int, Landmarks]) -> None:
        """A found face corrects a followed one that has drifted, returns to a lost id nearby, or is new."""
        fresh = []
        for face in found:
            number = max(faces, key=lambda n: overlap(faces[n].box, face.box), default=None)
            if number is None or overlap(faces[number].box, face.box) <= SAME_FACE:
                fresh.append(face)
            elif _distance(faces[number], face) > _DRIFT:
                faces[number] = face
        pairs = [
            (_distance(track.face, face), n, place)
            for n, track in self._tracks.items()
            for place, face in enumerate(fresh)
        ]
        for distance, number, place in sorted(pairs):
            if distance < 1.5 and number not in faces and fresh[place] not in faces.values():
                faces[number] = fresh[place]
        faces |= {next(self._ids): face for face in fresh if face not in faces.values()}
