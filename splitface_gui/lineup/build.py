"""Adding photos to a gallery."""

import functools
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from splitface_gui.analysis.analyzer import Analyzer
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.reading import FaceReading
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.lineup.albums import Album
from splitface_gui.lineup.attributes import TRAITS
from splitface_gui.lineup.automatic.clarity import attribute_clarity
from splitface_gui.lineup.automatic.features import extract_features
from splitface_gui.lineup.fit import shipped_fit
from splitface_gui.lineup.gallery import Gallery, PhotoScores
from splitface_gui.lineup.portrait import encode_portrait
from splitface_gui.lineup.roster import name_key
from splitface_gui.model.calibration import logit
from splitface_gui.sources.photo import read_photo


def _checksum(path: Path) -> str:
    """An unreadable file gets an empty checksum. Its error is reported later, when it is decoded."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def main_face(faces: Sequence[FaceReading], image: np.ndarray) -> FaceReading:
    """Choose the face over the middle of the photo, or else the largest."""
    y = image.shape[0] / 2
    x = image.shape[1] / 2
    return next(
        (face for face in faces if face.box[0] <= x <= face.box[2] and face.box[1] <= y <= face.box[3]), faces[0]
    )


def photo_scores(evidence: Evidence) -> PhotoScores:
    scores = evidence.scores[[evidence.attributes.index(name) for name in TRAITS]]
    return PhotoScores(logit(scores), attribute_clarity(evidence))


@dataclass
class Builder:
    """Each photo is saved as soon as it is read, so an interrupted build can resume."""

    gallery: Gallery
    device: str = "auto"
    added: int = 0
    known: int = 0
    crowded: int = 0  # the number of added photos that show several faces
    renamed: list[str] = field(default_factory=list)  # the new names of people whose own name was taken
    failures: list[str] = field(default_factory=list)

    @functools.cached_property
    def _analyzer(self) -> Analyzer:
        return Analyzer(device=self.device)

    def add(self, albums: Sequence[Album]) -> Iterator[str | None]:
        """After each photo, yield the reason why it could not be used, or None if it could."""
        people = self.gallery.checksums()
        for album in albums:
            checksums = [_checksum(path) for path in album.photos]
            name = album.name_among(people, checksums)
            for path, checksum in zip(album.photos, checksums, strict=True):
                failure = None
                if checksum in people.get(name_key(name), ()):
                    self.known += 1
                elif failure := self._add(name, path, checksum):
                    self.failures.append(failure)
                else:
                    if name_key(name) not in people and name != album.name:
                        self.renamed.append(name)
                    people.setdefault(name_key(name), set()).add(checksum)
                yield failure

    def _add(self, name: str, path: Path, checksum: str) -> str | None:
        try:
            image = read_photo(path)
        except (SplitFaceError, OSError) as error:
            return describe(error)
        faces = self._analyzer.read(image).faces
        if not faces:
            return f"{path}: no face found"
        evidence = main_face(faces, image).evidence
        (ratings,) = shipped_fit().regressor.predict([extract_features(evidence)])
        self.gallery.add_photo(
            name, checksum, ratings, encode_portrait(image, evidence.detected.landmarks.mesh), photo_scores(evidence)
        )
        self.added += 1
        self.crowded += len(faces) > 1
        return None

    def summary(self) -> str:
        parts = [f"Photos added: {self.added:,}."]
        if self.crowded:
            parts.append(f"With several faces, of which the middle or largest was taken: {self.crowded:,}.")
        if self.known:
            parts.append(f"Already there: {self.known:,}.")
        if self.renamed:
            parts.append(
                f"New people whose file name was taken: {len(self.renamed):,}, such as “{self.renamed[0]}”."
                " To add photos to someone, put them in a subfolder with that person's name."
            )
        if self.failures:
            parts.append(f"Left out: {len(self.failures):,}.")
        return " ".join(parts)
