"""The report's sheet of activation maps."""

from collections.abc import Sequence

import numpy as np

from splitface_gui.analysis.attributes import record_of, shown
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.heatmap import strengths
from splitface_gui.drawing.colours import tinted
from splitface_gui.export.page import Page
from splitface_gui.model.inputs import PREDICTORS


def add_maps(page: Page, examples: Sequence[Evidence]) -> None:
    page.heading("Activation maps (Fig. 5)")
    segments = ", then those of the three best ranked segments that are visible"
    page.paragraph(
        f"For the face with the highest score: FULL's map{segments if examples[0].architecture.segment_side else ''}. "
        "Orange is for the attribute and blue against it. "
        "These are the data set's photos, so its terms apply to this page."
    )
    attributes, rows = examples[0].attributes, []
    for name in shown(map(record_of, attributes), judgemental=False)[:12]:
        column = attributes.index(name)
        face = examples[int(np.argmax([example.scores[column] for example in examples]))]
        ranked = [PREDICTORS[row] for row in face.calibration.ranks[:, column].argsort() if PREDICTORS[row] != "FULL"]
        maps = [
            (source, heat)
            for source in ["FULL", *ranked]
            if (heat := strengths(face, column, source, "cam")) is not None
        ][:4]
        caption = f"{name}: {', '.join(source for source, _ in maps)}"
        rows.append((caption, np.hstack([tinted(face.image, heat) for _, heat in maps])))
    page.pictures(rows)
