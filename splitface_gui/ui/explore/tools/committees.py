"""The committees side by side, on the same face."""

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.choices import COMMITTEES
from splitface_gui.model.committees import vote
from splitface_gui.model.reliability import doubts
from splitface_gui.ui.explore.explorer import Explorer
from splitface_gui.ui.explore.tools.grid import Cell, Grid
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column


class Committees(Tool):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.title, self.grid = label(role="heading", wrap=True), Grid(explorer)
        self.set_content(column(self.title, self.grid, grows=self.grid, margin=6, spacing=0))

    def show_face(self, face: Evidence, attribute: int) -> None:
        votes = face.prediction.logits, face.visible
        scores = np.array([vote(name, *votes, face.calibration).scores for name in COMMITTEES])
        doubted = np.array([doubts(each, *votes, face.intact, face.calibration) for each in scores])
        split, spread = (scores.max(axis=0) >= 0.5) & (scores.min(axis=0) < 0.5), np.ptp(scores, axis=0)
        shown = sorted(
            map(face.attributes.index, self.explorer.attributes),
            key=lambda n: (n != attribute, not split[n], -spread[n]),
        )
        self.title.setText(f"The committees disagree on {split[shown].sum()} of {len(shown)} attributes")
        rows = {
            face.attributes[n]: [
                Cell(f"{score:.2f}", score, not doubt, ink="warning" if split[n] else "text")
                for score, doubt in zip(scores[:, n].tolist(), doubted[:, n], strict=True)
            ]
            for n in shown
        }
        self.grid.show_rows([f"{name} (in use)" if name == face.committee else name for name in COMMITTEES], rows)
