"""Both maps: where each network looked for the chosen answer, and then our maps of the pinned ones."""

from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.analysis.comparison import title_of_model
from splitface_gui.analysis.view import AttributeView
from splitface_gui.ui.controls import slider
from splitface_gui.ui.explore.close_up import map_kind_buttons
from splitface_gui.ui.explore.draw.picture import draw_picture
from splitface_gui.ui.explore.draw.shapes import draw_words, unit_of
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.saving import offer_saving
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.settings import RANGES
from splitface_gui.workspace.snapshot import Snapshot

_ASPECT = 0.85  # a card's picture: its width over its height


class MapSheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cards: list[tuple[str, str, Snapshot]] = []  # each with its two lines of words
        self.setAccessibleName("The networks' heatmaps")
        offer_saving(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        unit, pitch = unit_of(self), self.width() / max(len(self.cards), 2)
        height = min(self.height() - 2.3 * unit, (pitch - 0.4 * unit) / _ASPECT)
        with QPainter(self) as painter:
            for number, (title, verdict, snapshot) in enumerate(self.cards):
                area = QRectF(number * pitch + (pitch - _ASPECT * height) / 2, 0, _ASPECT * height, height)
                draw_picture(painter, snapshot, QRectF(area.toRect()))
                line = QRectF(number * pitch, height + 0.2 * unit, pitch, unit)
                draw_words(painter, line, title, "text", unit, "centre")
                draw_words(painter, line.translated(0, unit), verdict, "muted", 0.9 * unit, "centre")


class BothMaps(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = MapSheet()
        percent = session.settings.heatmap_opacity
        opacity = slider("Opacity", RANGES["heatmap_opacity"], percent, lambda new: session.prefer(heatmap_opacity=new))
        choices = row(*map_kind_buttons(self, session), None, label("Opacity", "muted"), opacity, spacing=4)
        self.set_content(column(self.sheet, choices, grows=self.sheet, margin=2, spacing=0))

    def show_face(self, view: AttributeView) -> None:
        session = self.session
        response, snapshot = session.response, session.snapshot
        assert response and snapshot
        self.sheet.cards = []
        for key in session.side_by_side:
            face = response.rival if key.rival else view.evidence
            if face and key in response.maps:
                shown = AttributeView.for_people(face, key.attribute)
                opacity = session.settings.heatmap_opacity / 100
                card = replace(snapshot, faces={0: face}, slot=0, heat=response.maps[key], heat_opacity=opacity)
                self.sheet.cards.append((title_of_model(face.model.name), f"{shown.label}: {shown.verdict}", card))
        self.sheet.update()
