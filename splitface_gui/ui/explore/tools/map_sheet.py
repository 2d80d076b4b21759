"""Where it looked: the chosen attribute's heatmap beside the rival's, and a contact sheet of the pinned ones."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from splitface_gui.analysis.predictor_names import REGIONS
from splitface_gui.analysis.view import AttributeView
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.ui.controls import Selector, slider
from splitface_gui.ui.explore.overlays import draw_close_up, draw_tag
from splitface_gui.ui.explore.rows import draw_words
from splitface_gui.ui.explore.scene import Scene, scene_as_read
from splitface_gui.ui.explore.tools.tool import Tool
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.settings import RANGES

_KINDS = {"detail": "Detail map", "cam": "Coarse map (CAM)"}
_DIFFERENCE = "A detail map traces the evidence to a fine layer; the SPLITFACE paper's map (CAM) is exact, but coarse."
_SHAPE = 0.8  # a card's picture: its width over its height
_NARROWEST, _GAP = 6.5, 8  # in lines of text, and in pixels
_SUGGESTED = 4  # cards, while nothing is pinned


class MapSheet(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cards: list[tuple[str, Scene]] = []  # each with the name of its network

    def columns(self) -> int:
        """The most that fit."""
        return max(1, int(self.width() / (_NARROWEST * self.fontMetrics().height() + _GAP)))

    def show_cards(self, cards: list[tuple[str, Scene]]) -> None:
        self.cards = cards
        unit = self.fontMetrics().height()
        rows = -(-len(cards) // self.columns())
        self.setMinimumHeight(round(rows * (5 + 2) * unit))
        self.update()

    def _places(self) -> list[QRectF]:
        """As large as they can be, with two lines of words under each."""
        words = 2 * self.fontMetrics().height() + 4

        def size(columns: int) -> float:
            rows = -(-len(self.cards) // columns)
            return min(self.width() / columns - _GAP, (self.height() / rows - words) * _SHAPE)

        columns = max(range(1, len(self.cards) + 1), key=size, default=1)
        width = size(columns) if self.cards else 0
        pitch = min(max(width, 9 * self.fontMetrics().height()) + _GAP, self.width() / columns)
        height = width / _SHAPE + words
        return [
            QRectF(n % columns * pitch, n // columns * height, pitch - _GAP, height) for n in range(len(self.cards))
        ]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, (_, scene) in zip(self._places(), self.cards, strict=True):
            if place.contains(event.position()):
                self._session.select(attribute=scene.selection.attribute)

    def paintEvent(self, event: QPaintEvent) -> None:
        unit = self.fontMetrics().height()
        with QPainter(self) as painter:
            for place, (network, scene) in zip(self._places(), self.cards, strict=True):
                height = place.height() - 2 * unit - 4
                draw_close_up(painter, scene, QRectF(QRectF(place.x(), place.y(), _SHAPE * height, height).toRect()))
                if network:
                    draw_tag(painter, place.topLeft() + QPointF(2, unit + 8), network)
                if view := scene.mapped:
                    line = QRectF(place.x(), place.y() + height + 2, place.width(), unit)
                    draw_words(painter, line, view.label)
                    draw_words(painter, line.translated(0, unit), view.verdict, "muted")


class WhereItLooked(Tool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = MapSheet(session)
        self.kind = Selector("The kind of heatmap", _KINDS, lambda kind: session.select(map_kind=kind))
        sources = {ALL_VOTERS: "All voters"} | {
            name: f"{text} ({name})" for name, text in REGIONS.items() if name != "GP"
        }
        self.source = Selector("Whose heatmap", sources, lambda name: session.select(heatmap=name))
        share = session.settings.heatmap_opacity
        opacity = slider("Opacity", RANGES["heatmap_opacity"], share, lambda new: session.prefer(heatmap_opacity=new))
        words = label(f"{_DIFFERENCE} P pins more.", "muted", wrap=True)
        choices = column(self.kind, self.source, row(label("Opacity", "muted"), opacity), None)
        cards = row(self.sheet, choices, grows=self.sheet)
        self.set_content(column(cards, words, grows=cards, margin=6, spacing=2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rest.start(0)

    def show_face(self, view: AttributeView) -> None:
        session = self.session
        scores = session.comparison
        assert scores and session.response
        self.kind.show_choice(session.selection.map_kind)
        self.source.show_choice(session.selection.heatmap)
        scene = scene_as_read(session, session.response)
        scene = replace(
            scene, faces={0: scores.face}, slot=0, segments=False, opacity=session.settings.heatmap_opacity / 100
        )
        names = session.featured
        if not session.selection.pinned and not session.playing:
            names = scores.highlights(names, max(1, min(_SUGGESTED, self.sheet.columns() - 1)))
        cards = [("", replace(scene, selection=replace(scene.selection, attribute=name))) for name in names]
        if scores.rival and scores.rows[view.name].rival:
            theirs = replace(scene, faces={0: scores.rival}, selection=replace(scene.selection, heatmap=ALL_VOTERS))
            cards[:1] = [(scores.title, scene), ("Ordinary", theirs)]
        self.sheet.show_cards(cards)
