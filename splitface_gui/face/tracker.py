"""Following faces through video: each keeps its id, and its points stay steady."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.cuts import CutDetector
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.mesh import from_mesh
from splitface_gui.face.points import SAME_FACE, Landmarks, overlap

# In seconds.
_SEARCH_EVERY = 0.5  # while every face is in hand
_REMEMBER = 2.0  # how long a lost face's id waits for it
_REMEMBER_BEHIND = 4.0  # and if it was lost beside another face, which may be hiding it
_MAX_GAP = 0.5  # between frames, beyond which the last frame says little about this one
_LONGEST_REST = 0.15  # of a face that waits for its turn
_MOMENTUM = 0.12  # the half-life of a face's speed
# In lengths of the face.
_MOVEMENT = 0.014
_DRIFT = 0.12
_BESIDE = 1.3
_NEARBY = 1.5
_JITTER = 0.15  # the least blend


def _distance(a: Landmarks, b: Landmarks, step: complex = 0) -> float:
    """Between their points, with `a` moved by `step`."""
    gaps = a.points - b.points + (step.real, step.imag)
    return math.sqrt(np.vdot(gaps, gaps) / len(gaps)) / b.length


def ema(before: Landmarks, now: Landmarks) -> Landmarks:
    """Small changes are mostly noise, and are averaged. Large ones pass whole, so the lag is bounded at any speed."""
    blend = max((_distance(before, now) / _MOVEMENT) ** 2, _JITTER)
    return now if blend >= 1 else from_mesh(before.mesh + blend * (now.mesh - before.mesh))


@dataclass
class _Track:
    face: Landmarks
    seen: float
    velocity: complex = 0  # pixels a second
    surprise: float = 0  # how far it has lately been from where it was expected
    crowded: bool = False

    def expected(self, time: float) -> Landmarks:
        step = self.velocity * (time - self.seen)
        return self.face.moved(step.real, step.imag)

    def strangeness(self, face: Landmarks, time: float) -> float:
        """How badly a face continues this track."""
        return _distance(self.face, face, self.velocity * (time - self.seen)) + self.surprise

    def distance_from_path(self, face: Landmarks, time: float) -> float:
        """A hidden face may have gone on, slowed down or stopped."""
        return min(
            _distance(self.face, face, fraction * self.velocity * (time - self.seen)) for fraction in (0, 0.5, 1)
        )

    def move_to(self, face: Landmarks, time: float) -> None:
        elapsed = time - self.seen
        if 0 < elapsed <= _MAX_GAP:
            # The mesh slides as another face comes over this one, so in a crowd the speed changes more slowly.
            memory = 0.5 ** (elapsed / (_MOMENTUM * (3 if self.crowded else 1)))
            speed = (affine.middle(face.box) - affine.middle(self.face.box)) / elapsed
            self.surprise = self.strangeness(face, time) / 2
            self.velocity = speed + memory * (self.velocity - speed)
        else:
            self.velocity = 0
        self.face = face
        self.seen = time


class Tracker:
    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self._cuts = CutDetector()
        self._tracks: dict[int, _Track] = {}
        self._ids = itertools.count()
        self._budget = itertools.count()
        self._time: float | None = None
        self._searched = 0.0
        self._present: set[int] = set()  # the ids in the last frame
        self.rested: set[int] = set()  # those of them that were left where they had been

    def update(self, image: np.ndarray, time: float, focus: int | None = None) -> dict[int, Landmarks]:
        """The frame's faces by id, largest first. With the id of one to `focus` on, the others take turns."""
        last = self._time
        self._time = time
        cut = self._cuts.is_cut(image, [self._tracks[number].face.box for number in self._present])
        continuous = last is not None and 0 <= time - last <= _MAX_GAP and not cut
        self._tracks = {
            number: track
            for number, track in self._tracks.items()
            if not cut
            and (
                number in self._present or abs(time - track.seen) <= (_REMEMBER_BEHIND if track.crowded else _REMEMBER)
            )
        }
        if last is not None and not continuous:
            for track in self._tracks.values():
                track.velocity = 0

        resting = self._resting(time, focus) if continuous else {}
        faces = self._follow(image, time, resting) if continuous else {}
        if not faces or len(faces) < len(self._tracks) or time - self._searched >= _SEARCH_EVERY:
            self._searched = time
            found = self._finder.find(image, next(self._budget) if continuous else None, list(faces.values()))
            self._take_in(found, faces, time)
        self._present = set(faces)
        self.rested = {number for number, face in resting.items() if faces[number] is face}
        for number, face in faces.items():
            track = self._tracks.setdefault(number, _Track(face, time))
            if number not in self.rested:
                track.move_to(face, time)
            track.crowded = any(_distance(face, other) < _BESIDE for other in faces.values() if other is not face)
        return dict(sorted(faces.items(), key=lambda item: -item[1].area))

    def _resting(self, time: float, focus: int | None) -> dict[int, Landmarks]:
        """All others but the one that has waited longest. Faces that may be about to cross never rest."""
        if focus is None:
            return {}
        others = sorted((self._tracks[number].seen, number) for number in self._present - {focus})
        return {
            number: self._tracks[number].face
            for seen, number in others[1:]
            if time - seen < _LONGEST_REST and not self._tracks[number].crowded
        }

    def _follow(self, image: np.ndarray, time: float, resting: dict[int, Landmarks]) -> dict[int, Landmarks]:
        """Where two tracks arrive at one face, it belongs to the one whose motion it continues."""
        arrivals = []
        for number in sorted(self._present - resting.keys()):
            track = self._tracks[number]
            if face := self._finder.follow(image, track.expected(time)):
                arrivals.append((track.strangeness(face, time), number, face))
        faces = dict(resting)
        for _, number, face in sorted(arrivals):
            if all(overlap(face.box, other.box) < 0.7 for other in faces.values()):
                faces[number] = ema(self._tracks[number].face, face)
        return faces

    def _take_in(self, found: list[Landmarks], faces: dict[int, Landmarks], time: float) -> None:
        """A found face corrects a followed one that has drifted, returns to a lost id nearby, or is new."""
        fresh = []
        for face in found:
            number = max(faces, key=lambda n: overlap(faces[n].box, face.box), default=None)
            if number is None or overlap(faces[number].box, face.box) <= SAME_FACE:
                fresh.append(face)
            elif _distance(faces[number], face) > _DRIFT:
                faces[number] = face
        pairs = [
            (track.strangeness(face, time), number, place)
            for number, track in self._tracks.items()
            for place, face in enumerate(fresh)
            if track.distance_from_path(face, time) < _NEARBY
        ]
        for _, number, place in sorted(pairs):
            if number not in faces and fresh[place] not in faces.values():
                faces[number] = fresh[place]
        faces |= {next(self._ids): face for face in fresh if face not in faces.values()}
