"""Which photos show one person, and what to call them in a gallery."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.roster import name_key
from splitface_gui.sources.files import media_in
from splitface_gui.sources.photo import PHOTO_SUFFIXES


def _tidy(name: str) -> str:
    return " ".join(name.encode(errors="replace").decode().split()) or "?"


@dataclass
class Album:
    """One person's photos: a subfolder of `folder`, and any photos in `folder` itself that have its name."""

    name: str
    folder: Path
    photos: list[Path] = field(default_factory=list)

    def name_among(self, people: Mapping[str, set[str]], checksums: Collection[str]) -> str:
        """Choose the name of this album's person in a gallery. `people` is what `Gallery.checksums` returns.

        A subfolder was named on purpose, so it adds to the person of that name. A file may just be a camera's
        IMG_0001, so it adds to a namesake only if they already have one of these photos.
        """
        key = name_key(self.name)
        namesakes = [each for each in people if each == key or each.startswith(f"{key} (")]
        if same := next((each for each in namesakes if not people[each].isdisjoint(checksums)), None):
            return same
        if key not in people or any(photo.parent != self.folder for photo in self.photos):
            return self.name
        place = _tidy(self.folder.resolve().name)
        names = (f"{self.name} ({place} {n})" if n > 1 else f"{self.name} ({place})" for n in itertools.count(1))
        return next(name for name in names if name_key(name) not in people)


def albums_in(places: Sequence[Path]) -> list[Album]:
    """Group photos by person. Each place is a photo, or a folder with one photo or subfolder for each person."""
    albums: dict[tuple[Path, str], Album] = {}
    for place in places:
        if not place.exists():
            raise SplitFaceError(f"{place}: no such folder or photo")
        folder = place if place.is_dir() else place.parent
        photos = [path for path in media_in(place) if path.suffix.lower() in PHOTO_SUFFIXES]
        if place.is_dir() and not photos:
            raise SplitFaceError(f"{place}: the folder has no photos")
        for photo in photos or [place]:
            name = _tidy(photo.stem if photo.parent == folder else photo.relative_to(folder).parts[0])
            albums.setdefault((folder, name_key(name)), Album(name, folder)).photos.append(photo)
    return list(albums.values())
