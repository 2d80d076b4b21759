"""Running whole files with the window's paint on them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.masks import Mask, PictureMask
from splitface_gui.analysis.reading import Reading
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.atomic import replacing
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.errors import SplitFaceError
from splitface_gui.export.records import Contents, Result, results_file
from splitface_gui.face import affine
from splitface_gui.sources.files import open_video
from splitface_gui.sources.frame import Frame
from splitface_gui.ui.job import ProgressCallback
from splitface_gui.workspace.face_slots import FaceSlots
from splitface_gui.workspace.paint import Paint, Placements
from splitface_gui.workspace.requests import Response

if TYPE_CHECKING:
    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.analysis.sequence import FrameSequence


def frame_mask(paint: Paint, placements: Placements, size: affine.Size) -> np.ndarray:
    return paint.placed(placements).render(affine.scaling(1, 1), size)


def save_mask(path: Path, response: Response) -> None:
    """A PNG file the size of the frame, white where it is painted."""
    mask = frame_mask(response.request.paint, response.placements, affine.size_of(response.request.frame.image))
    with replacing(path) as partial:
        Image.fromarray(mask).convert("L").save(partial, "PNG")


def _span(source: Path) -> tuple[float, float]:
    try:
        with open_video(source) as video:
            return video.start, video.duration
    except SplitFaceError:
        return 0, 0


def painted_results(
    like: Response, sources: Sequence[Path], progress: ProgressCallback
) -> Iterator[tuple[Result, Placements]]:
    """Read the sources with a response's model, committee and paint, as `predict` does with the same mask."""
    request = like.request
    slots: dict[str, FaceSlots] = {}

    def slot(stage: str, frame: Frame | None, detected_faces: list[DetectedFace]) -> Placements:
        """Masks are made a few frames ahead of the results, so each stage has slots of its own."""
        if not (frame and frame.index):
            slots[stage] = FaceSlots()
        return slots[stage].assign(detected_faces)

    def mask_for(frame: Frame, detected_faces: list[DetectedFace]) -> Mask | None:
        placements, size = slot("masks", frame, detected_faces), affine.size_of(frame.image)
        erased = request.paint.placed(placements).erased
        return PictureMask(frame_mask(request.paint, placements, size), size, erased) if request.paint.strokes else None

    sequences = request.setup.sequences()

    def new_sequence() -> "FrameSequence":
        sequence = sequences()
        sequence.face_box = request.face_box if len(sources) == 1 else None
        return sequence

    places = {str(source): place for place, source in enumerate(sources)}
    from splitface_gui.batch import Batch  # it loads onnxruntime, which the window must not wait for

    batch = Batch(new_sequence, like.classifier, request.committee, mask_for, request.paint.dropped)
    start = duration = 0.0
    for result in batch.results(places):
        frame, done = result.frame, 1.0
        yield result, slot("results", frame, [face.evidence.detected for face in result.reading.faces])
        if frame and frame.time is not None:
            start, duration = (start, duration) if frame.index else _span(Path(result.source))
            done = min(1, (frame.time - start) / duration) if duration else 0
        progress((places[result.source] + done) / len(places))


class _Rereading(NamedTuple):
    """A further reading of the same faces, for a table that compares them."""

    classifier: "AttributeClassifier"
    committee: str
    painted: bool

    def of(self, reading: Reading, paint: Paint) -> Reading:
        faces = [
            masked_face(face.evidence.detected, face.evidence.masked, paint.dropped)
            if self.painted
            else masked_face(face.evidence.detected, None)
            for face in reading.faces
        ]
        return self.classifier.answer(faces, self.committee)


def _rereadings(like: Response) -> dict[str, _Rereading]:
    """The further readings to compare with, by the labels of their columns."""
    rival = like.request.setup.rival_classifier()
    return {
        "unpainted": _Rereading(like.classifier, like.request.committee, painted=False),
        rival.model.name: _Rereading(rival, DEFAULT_COMMITTEE, painted=True),
        f"{rival.model.name} unpainted": _Rereading(rival, DEFAULT_COMMITTEE, painted=False),
    }


def save_results(
    path: Path, like: Response, sources: Sequence[Path], compared: bool, progress: ProgressCallback
) -> list[str]:
    """`compared` adds the rival's scores, and both networks' without paint. Returns the errors of files that failed."""
    errors = []
    further = _rereadings(like) if compared else {}
    columns = {label: each.classifier.attributes for label, each in further.items()}
    with results_file(path, Contents(like.classifier.model.name, like.classifier.attributes, columns)) as write:
        for result, _ in painted_results(like, sources, progress):
            readings = {label: each.of(result.reading, like.request.paint) for label, each in further.items()}
            write(replace(result, compared=readings))
            errors += [result.error] if result.error else []
    return errors
