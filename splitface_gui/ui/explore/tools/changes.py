"""The attributes that the paint moved most, with those that it flipped first."""

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.ui.explore.explorer import Explorer
from splitface_gui.ui.explore.rows import verdict
from splitface_gui.ui.explore.tools.grid import Cell, Grid
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column


class Changes(Tool):
    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.title, self.grid = label(role="heading", wrap=True), Grid(explorer)
        self.set_content(column(self.title, self.grid, grows=self.grid, margin=6, spacing=0))

    def show_face(self, face: Evidence, attribute: int) -> str | None:
        if not (before := self.explorer.unpainted):
            return "Paint over the face or drop a segment, and the attributes that moved most appear here."
        moves, flips = abs(face.scores - before.scores), (face.scores >= 0.5) != (before.scores >= 0.5)
        shown = sorted(map(face.attributes.index, self.explorer.attributes), key=lambda n: (not flips[n], -moves[n]))
        lost = sum(bool(face.doubts[n] and not before.doubts[n]) for n in shown)
        self.title.setText(
            f"The paint flipped {flips[shown].sum()} of {len(shown)} answers, and turned {lost} to “can't tell”"
        )
        rows = {}
        for n in shown:
            now, was = float(face.scores[n]), float(before.scores[n])
            answers = dict.fromkeys([verdict(before, n), verdict(face, n)])
            words = " → ".join(answers) + (", flipped" if flips[n] else "")
            rows[face.attributes[n]] = [
                Cell(f"{was:.2f} → {now:.2f}", now, not face.doubts[n], was),
                Cell(words, ink="warning" if flips[n] else "text"),
            ]
        self.grid.show_rows(["Score, with a mark where it was", "Answer"], rows)
        return None
