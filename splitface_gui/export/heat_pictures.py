"""A folder of heatmap pictures: one for each frame and attribute."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from splitface_gui.analysis.attributes import record_of
from splitface_gui.analysis.view import AttributeView
from splitface_gui.atomic import replacing
from splitface_gui.drawing.heat_picture import heat_picture
from splitface_gui.export.records import Result, Writer


def _safe(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text).strip("._")[:80] or "picture"


def heat_writer(folder: Path, attributes: Sequence[str], inputs: Sequence[str | Path]) -> Writer:
    """With no `attributes`, a frame gets pictures for those that its largest face has, unless they are judgemental."""
    folder.mkdir(parents=True, exist_ok=True)
    # No picture of this run takes the place of an input, or of another from a file of the same name.
    taken = {path.name.casefold() for name in inputs if (path := Path(name).resolve()).parent == folder.resolve()}

    def write(result: Result) -> None:
        if not (result.frame and (faces := result.reading.faces)):
            return
        stem = _safe(Path(result.source).stem) + ("" if result.frame.time is None else f"-{result.frame.index:06}")
        answers = faces[0].attributes.items()
        present = [
            name for name, answer in answers if answer.present and answer.reliable and not record_of(name).judgemental
        ]
        for attribute in attributes or present:
            names = (f"{stem}{f'-{n}' * (n > 1)}-{_safe(attribute)}.png" for n in itertools.count(1))
            name = next(name for name in names if name.casefold() not in taken)
            taken.add(name.casefold())
            picture = heat_picture(result.frame.image, [AttributeView(face.evidence, attribute) for face in faces])
            with replacing(folder / name) as partial:
                Image.fromarray(picture).save(partial, compress_level=1)

    return write
