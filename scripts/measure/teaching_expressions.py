"""Measure one person's expression, taught from alternate frames of two recordings a side and read on the rest.

DATA needs celeba/, and video/ with the clips that `EXPRESSIONS` names, from LivePortrait's examples and py-feat.
"""

from pathlib import Path

import numpy as np

from scripts.rebuild import markdown_table
from splitface_gui import Analyzer
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.datasets.celeba import load_celeba
from splitface_gui.sources.video import Video
from splitface_gui.teaching.examples import Example, evenly_spaced
from splitface_gui.teaching.gathering import largest_face
from splitface_gui.teaching.teach import teach
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

_STRANGERS = 50
# A clip in video/, and the first and last frame of each recording with the expression and without. Model-labelled.
EXPRESSIONS = {
    "a grin": ("grin.mp4", [(22, 38), (48, 64)], [(0, 16), (68, 77)]),
    "an open mouth": ("mouths.mp4", [(68, 90), (125, 150)], [(0, 12), (48, 60)]),
    "a turned-down mouth": ("mouths.mp4", [(172, 184), (194, 212)], [(0, 12), (48, 60)]),
    "an open mouth, among grimaces": ("grimaces.mp4", [(496, 514), (696, 722)], [(0, 44), (396, 418)]),
    "a frown, close up": ("WolfgangLanger_Pexels.mp4", [(20, 40), (44, 58)], [(0, 8), (232, 244)]),
}


def rebuild(data: Path) -> dict[str, str]:
    pipeline = FacePipeline()
    strangers = evenly_spaced(load_celeba(data / "celeba").splits["test"].photos, _STRANGERS)
    rows = []
    for title, (clip, with_it, without) in EXPRESSIONS.items():
        examples, tested = [], []
        with Video(data / "video" / clip) as video:
            for number, frame in enumerate(video.frames()):
                for take, (first, last) in enumerate(with_it + without):
                    present = take < len(with_it)
                    if number in range(first + 1, last + 1, 2):
                        tested.append((frame, present))
                    elif first <= number <= last and (face := largest_face(pipeline, frame.image)):
                        examples.append(Example.of(face, present, take, True))
        record = teach("Expression", examples, open_model(DEFAULT_MODEL)).record
        analyzer = Analyzer(taught="Expression")
        right = 0
        for frame, present in tested:
            for each in analyzer.read(frame.image, time=frame.time).faces[:1]:
                answer = each.attributes["Expression"]
                right += answer.reliable and answer.present == present
        others = [each.attributes["Expression"] for photo in strangers for each in analyzer.read(photo).faces[:1]]
        doubted = np.mean([not answer.reliable for answer in others])
        rows.append([title, f"{record.right} of {record.tested}", f"{right} of {len(tested)}", f"{doubted:.0%}"])
    return {"expressions": markdown_table(["expression", "reported", "right", "“can't tell” for strangers"], rows)}
