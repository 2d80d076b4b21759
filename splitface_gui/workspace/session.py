"""What Explore decides: what is chosen, what to read again, and which result is stale. Widgets show and forward."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from psygnal import Signal

from splitface_gui.analysis.attributes import shown
from splitface_gui.analysis.comparison import Comparison
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.choices import ALL_VOTERS
from splitface_gui.sources.feeds import LiveFeed
from splitface_gui.sources.frame import Frame
from splitface_gui.workspace.history import History
from splitface_gui.workspace.opening import Opened
from splitface_gui.workspace.paint import Paint, Placements
from splitface_gui.workspace.paint_expiry import PaintExpiry
from splitface_gui.workspace.requests import Failure, MapKey, Request, Response, Setup
from splitface_gui.workspace.settings import Settings
from splitface_gui.workspace.snapshot import Snapshot
from splitface_gui.workspace.workspace import Selection, Workspace

# The tools under the tiles, by their titles.
VOTE, SWEEP, MAPS, OVER_TIME, TEST = "The vote", "As more is hidden", "Both maps", "Over time", "Test the map"


class Session:
    """Explore's state, for the window's thread only. Requests go to `submit`, and their outcomes to `answered`."""

    changed = Signal()  # the response, the workspace or the settings
    responded = Signal()
    pointed = Signal()  # the highlight changed
    noticed = Signal(str)  # a message for the user
    corrected = Signal(str, object, bool)  # a taught attribute's name, a picture of a face, and whether it has it
    freeze_wanted = Signal()  # an experiment needs a picture that stands still

    def __init__(self, submit: Callable[[Request], None], settings: Settings, setup: Setup, committee: str) -> None:
        self.settings = settings
        self.setup = setup
        self.workspace = Workspace(selection=Selection(committee=committee))
        self.select = self.workspace.select
        self.history = History()
        self.frame: Frame | None = None
        self.playing = False
        self.response: Response | None = None
        self.failure: Failure | None = None
        self.highlight: str | None = None  # the predictor under the pointer
        self.preview: Paint | None = None
        self.tool = VOTE  # the title of the one under the tiles
        self.live = False  # the source is a camera or a stream
        self.mirrored = False  # a camera is shown as in a mirror
        self.presenting = False  # as a stand, or on a projector
        self.demo: Snapshot | None = None  # shown in place of the source while nobody is at the stand
        self.clock = time.monotonic
        self._expiry = PaintExpiry()
        self._snapshot: Snapshot | None = None
        self._snapshot_inputs: object = None
        self._submit = submit
        self._source = 0  # counts up with each feed
        self._request: Request | None = None
        self._working: Setup | None = None  # the last setup that loaded
        self._plotted: int | None = None  # the slot that the history is of
        self.workspace.changed.connect(self._edited)
        self.workspace.dragged.connect(self._ask)  # the canvas draws a drag itself, and the rest awaits its reading

    @property
    def selection(self) -> Selection:
        return self.workspace.selection

    @property
    def slot(self) -> int | None:
        """The slot of the chosen face or, while that is away, of the largest."""
        return self.response.slot if self.response else None

    @property
    def evidence(self) -> Evidence | None:
        return self.response.evidence if self.response else None

    @property
    def placements(self) -> Placements:
        return self.response.placements if self.response else {}

    @property
    def paint(self) -> Paint:
        """What hides the face now: the preview while there is one, and otherwise the workspace's."""
        return self.workspace.paint if self.preview is None else self.preview

    @property
    def attributes(self) -> list[str]:
        """The attributes that the user wants to see, in their groups. A stand never shows the judgemental ones."""
        judgemental = self.settings.show_judgemental and not self.presenting
        return shown(self.response.classifier.records.values(), judgemental) if self.response else []

    @property
    def attribute(self) -> str | None:
        """The chosen attribute, or the first on show if the model lacks that one or it is hidden."""
        names = self.attributes
        return self.selection.attribute if self.selection.attribute in names else next(iter(names), None)

    @property
    def featured(self) -> list[str]:
        """The chosen attribute, then the pinned ones."""
        names = self.attributes
        return [name for name in dict.fromkeys([self.attribute, *self.selection.pinned]) if name and name in names]

    @property
    def enlarged(self) -> str | None:
        """The predictor whose tile is shown up close."""
        return None if self.selection.heatmap in (ALL_VOTERS, "GP") else self.selection.heatmap

    @property
    def snapshot(self) -> Snapshot | None:
        """The last response as it is shown, with the frame and the paint that it answers."""
        response = self.response
        if self.demo or not response:
            return self.demo
        # A stroke that is not answered yet changes none of these, and so costs no drawing of the tiles and rows.
        inputs = response, self.selection, self.settings, self.presenting, self.mirrored
        if self._snapshot is None or inputs != self._snapshot_inputs:
            self._snapshot_inputs = inputs
            # The rival may have been read only for its map. Its answers count once something hides the face.
            hidden = response.unpainted or (response.evidence and response.evidence.detected.sensed.any())
            extras = response.unpainted, response.rival if hidden else None, response.rival_unpainted
            self._snapshot = Snapshot(
                image=response.request.frame.image,
                faces=response.evidence_by_slot,
                slot=response.slot,
                paint=response.request.paint.placed(response.placements),
                comparison=Comparison(self.attributes, response.evidence, *extras) if response.evidence else None,
                attribute=self.attribute,
                pinned=self.selection.pinned,
                switched_off=response.request.paint.dropped,
                heat=response.maps.get(self.map_key()) if self.settings.show_heatmap else None,
                heat_opacity=self.settings.show_heatmap * self.settings.heatmap_opacity / 100,
                mirrored=self.mirrored,
                live=self.live,
            )
        return self._snapshot

    @property
    def comparison(self) -> Comparison | None:
        return self.snapshot.comparison if self.snapshot else None

    @property
    def view(self) -> AttributeView | None:
        """The chosen attribute of the chosen face."""
        return self.snapshot.view if self.snapshot else None

    def map_key(self, predictor: str = ALL_VOTERS) -> MapKey:
        """Which map shows the chosen attribute."""
        return MapKey(self.attribute or self.selection.attribute, self.selection.map_kind, predictor)

    @property
    def side_by_side(self) -> list[MapKey]:
        """The maps of the tool that compares them: ours, the rival's, and ours of the first pinned attributes."""
        ours = self.map_key()
        return [ours, ours._replace(rival=True), *(ours._replace(attribute=name) for name in self.featured[1:3])]

    @property
    def settled(self) -> bool:
        """The picture stands still, and the response is to the last change."""
        return bool(
            self.response and self.response.request is self._request and not (self.playing or self.response.draft)
        )

    def prefer(self, **choices: Any) -> None:
        """Change fields of the settings."""
        self.settings = replace(self.settings, **choices)
        self._edited()

    def set_up(self, **choices: Any) -> None:
        """Change fields of the setup."""
        if self.failure:  # choosing the same again is a way to retry
            self._request = None
        self.setup = replace(self.setup, **choices)
        self.failure = None
        if self.response and self.response.request.setup != self.setup:
            self._forget()
        self._edited()

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self.demo = None
        self.tool = VOTE
        self.enlarge(None)

    def play_demo(self, snapshot: Snapshot | None) -> None:
        if snapshot is not self.demo:
            self.demo = snapshot
            self.changed.emit()

    def start_afresh(self) -> None:
        """Drop all that is left of the person at the stand: their paint and its undo, plot and close-up."""
        self.history = History()
        self.workspace.reset(Selection(committee=self.selection.committee, pinned=self.selection.pinned))

    def point_at(self, predictor: str | None = None) -> None:
        if predictor != self.highlight:
            self.highlight = predictor
            self.pointed.emit()

    def try_out(self, preview: Paint | None) -> None:
        """Read the face under other paint for a while, with no step of undo."""
        if preview is not self.preview:
            self.preview = preview
            self._edited()

    def enlarge(self, predictor: str | None) -> None:
        self.select(heatmap=predictor or ALL_VOTERS)

    def correct(self, attribute: str, present: bool) -> None:
        """Offer the chosen face as a further example of a taught attribute."""
        if self.response and (face := self.evidence):
            left, top, right, bottom = face.detected.landmarks.box
            room = 0.8 * face.detected.landmarks.length
            rows, columns = (
                slice(max(0, int(low - room)), int(high + room)) for low, high in ((top, bottom), (left, right))
            )
            self.corrected.emit(attribute, self.response.request.frame.image[rows, columns].copy(), present)

    def open_tool(self, tool: str) -> None:
        self.tool = tool
        self._edited()

    def opened(self, opened: Opened, stepped: bool) -> None:
        """`stepped` is for the next of the same files, which keeps the paint. The first frame follows, in `show`."""
        if opened.feed:
            self._source += 1
            self.frame = self.preview = None
            self.mirrored = opened.feed.camera is not None
            self.live = isinstance(opened.feed, LiveFeed)
            self._forget()
        if opened.workspace:
            self.workspace.restore(opened.workspace)
        else:
            self.select(slot=self.selection.slot if stepped else 0, face_box=None)
            if not stepped:
                self.workspace.commit(Paint())
        self.noticed.emit(opened.trouble)
        self.changed.emit()

    def show(self, frame: Frame | None, playing: bool) -> None:
        self.frame = frame
        self.playing = playing
        self._ask()

    def answered(self, answer: Response | Failure) -> None:
        request = answer.request
        if (request.source, request.setup) != (self._source, self.setup):
            return
        if isinstance(answer, Failure):
            self.response = None
            self.failure = answer
            self.noticed.emit(answer.message)
            if answer.in_setup and self._working not in (None, self.setup):
                self.set_up(**vars(self._working))
        else:
            self.response = answer
            self.failure = None
            self._working = self.setup
            self._plot(request.frame.time)
            self._expire_paint(answer)
            self._ask()  # the model may lack the chosen attribute, and then the maps must be of another
            self.responded.emit()
        self.changed.emit()

    def _expire_paint(self, response: Response) -> None:
        """Remove the paint of faces that have left, as one step of undo. Time on a frozen picture does not count."""
        if self.live and response.request.playing:
            tracks = {slot: face.id for slot, face in response.faces.items()}
            self.workspace.commit(self._expiry.remaining(self.workspace.paint, tracks, self.clock()))
        else:
            self._expiry = PaintExpiry()

    def _plot(self, moment: float | None) -> None:
        """Add to the history. Another face starts another one, so that no line joins two people."""
        if self.slot not in (None, self._plotted):
            self._plotted = self.slot
            self.history = History()
        if moment is not None and self.preview is None:
            self.history.add(moment, self.evidence)

    def _forget(self) -> None:
        self.response = self.failure = None
        self.history = History()

    def _edited(self) -> None:
        self._ask()
        self.changed.emit()

    def _ask(self) -> None:
        if self.frame is None or (self.failure and self.failure.in_setup):
            return
        chosen = self.selection
        maps = [self.map_key()] if self.settings.show_heatmap else []
        maps += [self.map_key(self.enlarged)] if self.enlarged else []
        maps += self.side_by_side if self.tool == MAPS else []
        request = Request(
            source=self._source,
            frame=self.frame,
            playing=self.playing,
            live=self.live,
            paint=self.paint,
            committee=chosen.committee,
            setup=self.setup,
            slot=chosen.slot,
            compare=self.settings.compare,
            maps=tuple(dict.fromkeys(maps)),
            face_box=chosen.face_box,
        )
        if request != self._request:
            self._request = request
            self._submit(request)
