"""Following faces through video, so that each keeps its id and its points stay steady.

As in SORT (Bewley and others, 2016), tracks move at a constant velocity and are matched to faces by distance. But the
mesh follows each track, and the detector runs only now and then, because it costs several times as much.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.cuts import CutDetector
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.mesh import from_mesh
from splitface_gui.face.points import SAME_FACE, Landmarks, overlap
from splitface_gui.face.template import Template

# In seconds.
_SEARCH_EVERY = 0.5  # while no track is lost
_MAX_LOST = 2.0  # how long a lost track waits for its face
_MAX_LOST_IN_CROWD = 4.0  # longer, since another face may be hiding it
_MAX_GAP = 0.5  # between frames. After a longer gap, the last frame says little about this one
_MAX_REST = 0.15  # of a track that waits for its turn
_MAX_COAST = 1.0  # how long a track may go on by its template alone
_VELOCITY_HALF_LIFE = 0.12
# In face lengths. Those for crowds were tuned on crossings of CelebA's validation photos.
_JITTER = 0.014  # smaller movements of the points are mostly noise
_MAX_SLIP = 0.06  # between the mesh and the template
_MAX_DRIFT = 0.12  # between the mesh and a fresh detection
_OTHER_FACE = 0.35  # boxes whose centres are further apart than this hold different faces
_CROWDED = 1.3  # between two tracks
_MAX_FROM_PATH = 1.5  # between a lost track and a face that may take its id

_MIN_GAIN = 0.15  # of `ema`
_DUPLICATE = 0.7  # the `overlap` from which two tracks are on one face


def _distance(a: Landmarks, b: Landmarks, step: complex = 0) -> float:
    """The root mean square distance between two faces' points, in face lengths, after `a` has moved by `step`."""
    gaps = a.points - b.points + (step.real, step.imag)
    return math.sqrt(np.vdot(gaps, gaps) / len(gaps)) / b.length


def ema(before: Landmarks, now: Landmarks) -> Landmarks:
    """An exponential moving average whose gain grows with the movement, so jitter is smoothed and motion has no lag."""
    gain = max((_distance(before, now) / _JITTER) ** 2, _MIN_GAIN)
    return now if gain >= 1 else from_mesh(before.mesh + gain * (now.mesh - before.mesh))


@dataclass
class _Track:
    face: Landmarks
    time: float  # when it was last seen
    velocity: complex = 0  # pixels a second
    crowded: bool = False  # whether another track, even a lost one, was near it then
    template: Template | None = None  # kept while it is crowded, and renewed when it no longer matches
    coasting: float = 0  # for how many seconds the template has overruled the mesh

    def predicted(self, time: float) -> Landmarks:
        step = self.velocity * (time - self.time)
        return self.face.moved(step.real, step.imag)

    def cost(self, face: Landmarks, time: float) -> float:
        """How far a face is from the prediction."""
        return _distance(self.face, face, self.velocity * (time - self.time))

    def distance_from_path(self, face: Landmarks, time: float) -> float:
        """Like `cost`, but a hidden face may also have slowed down or stopped."""
        return min(_distance(self.face, face, part * self.velocity * (time - self.time)) for part in (0, 0.5, 1))

    def follow(self, finder: FaceFinder, image: np.ndarray, time: float) -> Landmarks | None:
        """In a crowd the mesh can slip to the next face, so a template that still matches overrules it."""
        predicted = self.predicted(time)
        matched = self.template and self.template.find(image, predicted)
        face = finder.follow(image, matched or predicted)
        if matched and (face is None or _distance(face, matched) > _MAX_SLIP):
            self.coasting += time - self.time
            if self.coasting <= _MAX_COAST:
                return matched
            matched = None
        self.coasting = 0
        self.template = self.template if matched else None
        return face

    def move_to(self, face: Landmarks, time: float) -> None:
        elapsed = time - self.time
        if 0 < elapsed <= _MAX_GAP:
            # The mesh slides as another face comes over this one, so in a crowd the velocity changes more slowly.
            decay = 0.5 ** (elapsed / (_VELOCITY_HALF_LIFE * (3 if self.crowded else 1)))
            measured = (affine.middle(face.box) - affine.middle(self.face.box)) / elapsed
            self.velocity = measured + decay * (self.velocity - measured)
        else:
            self.velocity = 0
        self.face = face
        self.time = time


class Tracker:
    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self._cuts = CutDetector()
        self._tracks: dict[int, _Track] = {}
        self._ids = itertools.count()
        self._searches = itertools.count()
        self._time: float | None = None
        self._last_search = 0.0
        self._present: set[int] = set()  # the ids in the last frame
        self.rested: set[int] = set()  # those of them that were not followed, and kept their earlier places

    def update(self, image: np.ndarray, time: float, focus: int | None = None) -> dict[int, Landmarks]:
        """The frame's faces by id, largest first. Given the id of one to `focus` on, the others take turns."""
        cut = self._cuts.is_cut(image, [self._tracks[number].face.box for number in self._present])
        continuous = self._time is not None and 0 <= time - self._time <= _MAX_GAP and not cut
        self._time = time
        self._tracks = {} if cut else {n: track for n, track in self._tracks.items() if self._is_alive(n, time)}
        if not continuous:
            for track in self._tracks.values():
                track.velocity, track.template = 0, None

        resting = self._resting(time, focus) if continuous else {}
        faces = self._follow(image, time, resting) if continuous else {}
        if not faces or len(faces) < len(self._tracks) or time - self._last_search >= _SEARCH_EVERY:
            self._last_search = time
            found = self._finder.find(image, next(self._searches) if continuous else None, list(faces.values()))
            self._associate(found, faces, time)

        self._present = set(faces)
        self.rested = {number for number, face in resting.items() if faces[number] is face}
        for number in faces.keys() - self.rested:
            self._tracks.setdefault(number, _Track(faces[number], time)).move_to(faces[number], time)
        for number in faces.keys() - self.rested:
            track = self._tracks[number]
            others = (other for other in self._tracks.values() if other is not track)
            track.crowded = any(other.distance_from_path(track.face, time) < _CROWDED for other in others)
            track.template = (track.template or Template(image, track.face)) if track.crowded else None
        return dict(sorted(faces.items(), key=lambda item: -item[1].area))

    def _is_alive(self, number: int, time: float) -> bool:
        track = self._tracks[number]
        return number in self._present or abs(time - track.time) <= (_MAX_LOST_IN_CROWD if track.crowded else _MAX_LOST)

    def _resting(self, time: float, focus: int | None) -> dict[int, Landmarks]:
        """The faces that skip this frame: all but the focus, the one that has waited longest, and crowded ones."""
        if focus is None:
            return {}
        others = sorted((self._tracks[number].time, number) for number in self._present - {focus})
        return {
            number: self._tracks[number].face
            for seen, number in others[1:]
            if time - seen < _MAX_REST and not self._tracks[number].crowded
        }

    def _follow(self, image: np.ndarray, time: float, resting: dict[int, Landmarks]) -> dict[int, Landmarks]:
        """The last frame's faces in this one. If two tracks arrive at one face, the better match keeps it."""
        candidates = []
        for number in self._present - resting.keys():
            track = self._tracks[number]
            if face := track.follow(self._finder, image, time):
                candidates.append((not track.template, track.cost(face, time), number, face))
        faces = dict(resting)
        for *_, number, face in sorted(candidates):  # non-maximum suppression
            if all(overlap(face.box, other.box) < _DUPLICATE for other in faces.values()):
                faces[number] = ema(self._tracks[number].face, face)
        return faces

    def _associate(self, found: list[Landmarks], faces: dict[int, Landmarks], time: float) -> None:
        """Add detected faces to `faces`. Each corrects a track that has drifted, resumes a lost one, or is new."""
        unmatched = []
        for face in found:
            number = max(faces, key=lambda n: overlap(faces[n].box, face.box), default=None)
            if number is None or overlap(faces[number].box, face.box) <= SAME_FACE:
                unmatched.append(face)
                continue
            # If it is off centre, or the track's own pixels are still in view, it is someone coming out from behind.
            centred = abs(affine.middle(face.box) - affine.middle(faces[number].box)) < _OTHER_FACE * face.length
            if centred and not self._tracks[number].template and _distance(faces[number], face) > _MAX_DRIFT:
                faces[number] = face
        pairs = [
            (track.cost(face, time), number, index)
            for number, track in self._tracks.items()
            for index, face in enumerate(unmatched)
            if track.distance_from_path(face, time) < _MAX_FROM_PATH
        ]
        for _, number, index in sorted(pairs):
            if number not in faces and unmatched[index] not in faces.values():
                faces[number], self._tracks[number].template = unmatched[index], None
        faces |= {next(self._ids): face for face in unmatched if face not in faces.values()}
