"""A folder of heatmap pictures, with one for each frame and attribute."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from splitface_gui.analysis.view import AttributeView
from splitface_gui.atomic import numbered, replacing
from splitface_gui.drawing.heat_picture import heat_picture
from splitface_gui.export.records import Result
from splitface_gui.sources.files import HEATMAP_MARK, is_heatmap
from splitface_gui.sources.live import shown_name

# File systems allow 255 bytes for a name. This leaves room for a frame number, a counter and the suffix.
_SOURCE_BYTES, _ATTRIBUTE_BYTES = 150, 80


def _file_name(text: str, limit: int) -> str:
    """Make text fit for a file name of at most `limit` bytes. A long one has its middle replaced by a hash."""
    name = re.sub(r'^\.|[<>:"/\\|?*\x00-\x1f]', "_", text).encode(errors="backslashreplace")
    if len(name) > limit:
        half = (limit - 8) // 2
        name = b"%b~%b~%b" % (name[:half], hashlib.sha256(name).hexdigest()[:6].encode(), name[-half:])
    return name.decode(errors="ignore")  # the cut may have split a character


def _key(name: str) -> str:
    """Names with one key may be one file on Windows or macOS."""
    return unicodedata.normalize("NFC", name).casefold()


def source_labels(sources: Iterable[str]) -> dict[str, str]:
    """Give each source the shortest label that fits no other: `IMG`, `IMG.jpg`, `a_IMG.jpg` and so on up its path."""
    paths = {source: Path(os.path.abspath(source)) for source in sources}
    labels = {
        path: [path.stem, *("_".join(path.parts[start:]) for start in reversed(range(len(path.parts))))]
        for path in paths.values()
    }
    uses = Counter(key for each in labels.values() for key in set(map(_key, each)))
    return {
        source: next((label for label in labels[path] if uses[_key(label)] == 1), path.name)
        for source, path in paths.items()
    }


class HeatmapWriter:
    """Writes heatmaps to a folder. It replaces those of earlier runs, but no input and no other file."""

    def __init__(self, folder: Path, attributes: Sequence[str], sources: Sequence[str]) -> None:
        """With no `attributes`, it maps those that a frame's largest face reliably has, except judgemental ones."""
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._attributes = attributes
        self._labels = source_labels(map(shown_name, sources))
        inputs = (Path(os.path.realpath(source)) for source in sources)
        self._taken = {_key(path.name) for path in inputs if path.parent == folder.resolve()}

    def write(self, result: Result) -> None:
        if not (result.frame and (faces := result.reading.faces)):
            return
        label = self._labels[result.source]
        frame_number = "" if result.frame.time is None else f"-{result.frame.index:06}"
        present = [
            name
            for name, answer in faces[0].attributes.items()
            if answer.present and answer.reliable and not faces[0].evidence.records[name].judgemental
        ]
        for attribute in self._attributes or present:
            name = f"{_file_name(label, _SOURCE_BYTES)}{frame_number}-{_file_name(attribute, _ATTRIBUTE_BYTES)}.png"
            path = next(filter(self._is_free, numbered(self._folder / name)))
            self._taken.add(_key(path.name))
            picture = heat_picture(result.frame.image, [AttributeView(face.evidence, attribute) for face in faces])
            metadata = PngInfo()
            metadata.add_text("Software", HEATMAP_MARK)
            metadata.add_itxt("Title", f"{label}{frame_number}: {attribute}".encode(errors="backslashreplace"))
            with replacing(path) as partial:
                Image.fromarray(picture).save(partial, compress_level=1, pnginfo=metadata)

    def _is_free(self, path: Path) -> bool:
        return _key(path.name) not in self._taken and (not os.path.lexists(path) or is_heatmap(path))
