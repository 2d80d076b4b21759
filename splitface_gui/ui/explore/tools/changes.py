"""The attributes that the paint moved most, with those that it flipped first."""

from splitface_gui.analysis.view import AttributeView
from splitface_gui.ui.explore.tools.grid import Cell, Grid
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column
from splitface_gui.workspace.session import Session


class Changes(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.title, self.grid = label(role="heading", wrap=True), Grid(session)
        self.set_content(column(self.title, self.grid, grows=self.grid, margin=6, spacing=0))

    def show_face(self, view: AttributeView) -> str | None:
        if not (before := self.session.unpainted):
            return "Paint over the face or drop a segment, and the attributes that moved most appear here."
        pairs = [(AttributeView(before, name), AttributeView(view.evidence, name)) for name in self.session.attributes]
        pairs.sort(key=lambda pair: (pair[0].present == pair[1].present, -abs(pair[0].score - pair[1].score)))
        flips = sum(was.present != now.present for was, now in pairs)
        lost = sum(was.reliable and not now.reliable for was, now in pairs)
        self.title.setText(f"The paint flipped {flips} of {len(pairs)} answers, and turned {lost} to “can't tell”")
        rows = {}
        for was, now in pairs:
            words = " → ".join(dict.fromkeys([was.verdict, now.verdict])) + ", flipped" * (was.present != now.present)
            rows[now.name] = [
                Cell(f"{was.score:.2f} → {now.score:.2f}", now.score, now.reliable, was.score),
                Cell(words, ink="warning" if was.present != now.present else "text"),
            ]
        self.grid.show_rows(["Score, with a mark where it was", "Answer"], rows)
        return None
