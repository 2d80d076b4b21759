"""From a folder of photos to people in a gallery."""

import functools
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from splitface_gui.analysis.analyzer import Analyzer
from splitface_gui.analysis.reading import FaceReading
from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.lineup.automatic.cues import read_cues
from splitface_gui.lineup.fitted import shipped
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.portrait import portrait
from splitface_gui.lineup.roster import name_key
from splitface_gui.sources.files import media_in
from splitface_gui.sources.photo import PHOTO_SUFFIXES, read_photo


def photos_in(place: Path) -> list[tuple[str, Path]]:
    """Each photo, after its person's name: the subfolder's, or else the photo's own stem."""
    if place.is_dir():
        paths = [path for path in media_in(place) if path.suffix.lower() in PHOTO_SUFFIXES]
        names = [path.stem if path.parent == place else path.relative_to(place).parts[0] for path in paths]
    elif place.exists():
        paths, names = [place], [place.stem]
    else:
        raise SplitFaceError(f"{place}: no such folder or photo")
    if not paths:
        raise SplitFaceError(f"{place}: the folder has no photos")
    return [
        (" ".join(name.encode(errors="replace").decode().split()) or "?", path)
        for name, path in zip(names, paths, strict=True)
    ]


def subject(faces: Sequence[FaceReading], image: np.ndarray) -> FaceReading:
    """The face over the middle of the photo, or else the largest."""
    y, x = np.divide(image.shape[:2], 2)
    return next(
        (face for face in faces if face.box[0] <= x <= face.box[2] and face.box[1] <= y <= face.box[3]), faces[0]
    )


@dataclass
class Builder:
    """Adds photos one by one, each saved at once, so that a build that was stopped goes on where it was."""

    gallery: Gallery
    device: str = "auto"
    added: int = 0
    known: int = 0
    crowded: int = 0  # added from photos with several faces
    failures: list[str] = field(default_factory=list)

    @functools.cached_property
    def _analyzer(self) -> Analyzer:
        return Analyzer(device=self.device)

    def add(self, photos: Sequence[tuple[str, Path]]) -> Iterator[str | None]:
        """Yields after each photo: why it could not be used, or None."""
        known = self.gallery.known_photos()
        for name, path in photos:
            if failure := self._add(name, path, known):
                self.failures.append(failure)
            yield failure

    def _add(self, name: str, path: Path, known: set[tuple[str, str]]) -> str | None:
        try:
            with path.open("rb") as file:
                checksum = hashlib.file_digest(file, "sha256").hexdigest()
            if (name_key(name), checksum) in known:
                self.known += 1
                return None
            image = read_photo(path)
        except (SplitFaceError, OSError) as error:
            return describe(error)
        faces = self._analyzer.read(image).faces
        if not faces:
            return f"{path}: no face found"
        evidence = subject(faces, image).evidence
        (ratings,) = shipped().rater.rate([read_cues(evidence)])
        self.gallery.add_photo(name, checksum, ratings, portrait(image, evidence.sighting.landmarks.mesh))
        known.add((name_key(name), checksum))
        self.added += 1
        self.crowded += len(faces) > 1
        return None

    def summary(self) -> str:
        parts = [f"Photos added: {self.added:,}."]
        if self.crowded:
            parts.append(f"With several faces, of which the middle or largest was taken: {self.crowded:,}.")
        if self.known:
            parts.append(f"Already there: {self.known:,}.")
        if self.failures:
            parts.append(f"Left out: {len(self.failures):,}.")
        return " ".join(parts)
