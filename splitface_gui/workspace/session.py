"""What Explore decides: what is chosen, what to read again, and which result is stale. Widgets show and forward."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from psygnal import Signal

from splitface_gui.analysis.attributes import shown
from splitface_gui.analysis.comparison import Comparison
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.sources.frame import Frame
from splitface_gui.workspace.history import History
from splitface_gui.workspace.opening import Opened
from splitface_gui.workspace.paint import Paint, Placements
from splitface_gui.workspace.requests import Failure, Request, Response, Setup
from splitface_gui.workspace.settings import Settings
from splitface_gui.workspace.workspace import Selection, Workspace


class Session:
    """The window's thread alone calls it. `submit` hands a request on, and its outcome comes back to `answered`."""

    changed = Signal()  # the response, the workspace or the settings
    responded = Signal()
    pointed = Signal()  # the highlighted segment changed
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
        self.highlight: str | None = None  # a segment under the pointer
        self.preview: Paint | None = None
        self.picked: str | None = None  # the attribute that the user last clicked or stepped to
        self.tool: str | None = None  # the open one's title
        self.mirrored = False  # a camera is shown as in a mirror
        self._compared: tuple[Response, Comparison] | None = None
        self._submit = submit
        self._source = 0  # counts up with each feed
        self._request: Request | None = None
        self._working: Setup | None = None  # the last setup that loaded
        self._plotted: int | None = None  # the seat that the history is of
        self.workspace.changed.connect(self._edited)

    @property
    def selection(self) -> Selection:
        return self.workspace.selection

    @property
    def slot(self) -> int | None:
        """The chosen face's or, while that is away, the largest face's."""
        return self.response.slot if self.response else None

    @property
    def evidence(self) -> Evidence | None:
        return self.response.faces[self.slot].evidence if self.response and self.slot is not None else None

    @property
    def comparison(self) -> Comparison | None:
        if not (self.response and self.evidence):
            return None
        if not (self._compared and self._compared[0] is self.response and self._compared[1].names == self.attributes):
            extras = self.response.unpainted, self.response.rival, self.response.rival_unpainted
            self._compared = self.response, Comparison(self.attributes, self.evidence, *extras)
        return self._compared[1]

    @property
    def featured(self) -> list[str]:
        """The chosen attribute, then the pinned ones."""
        shown = self.attributes
        return [name for name in dict.fromkeys([self.attribute, *self.selection.pinned]) if name and name in shown]

    @property
    def paint(self) -> Paint:
        """What hides the face now: the preview while there is one, and otherwise the workspace's."""
        return self.workspace.paint if self.preview is None else self.preview

    @property
    def view(self) -> AttributeView | None:
        """The chosen attribute of the chosen face."""
        return AttributeView(self.evidence, self.attribute) if self.evidence and self.attribute else None

    @property
    def placements(self) -> Placements:
        return self.response.placements if self.response else {}

    @property
    def attributes(self) -> list[str]:
        """Those that the user wants to see, in their groups."""
        return shown(self.response.classifier.records.values(), self.settings.show_judgemental) if self.response else []

    @property
    def attribute(self) -> str | None:
        """The chosen one, unless the model lacks it or it is hidden."""
        shown = self.attributes
        return self.selection.attribute if self.selection.attribute in shown else next(iter(shown), None)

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

    def point_at(self, segment: str | None = None) -> None:
        if segment != self.highlight:
            self.highlight = segment
            self.pointed.emit()

    def try_out(self, preview: Paint | None) -> None:
        """Read the face under other paint for a while, with no step of undo."""
        if preview is not self.preview:
            self.preview = preview
            self._edited()

    def pick(self, attribute: str) -> None:
        self.picked = attribute
        self.select(attribute=attribute)

    def correct(self, attribute: str, present: bool) -> None:
        """Offer the chosen face as a further example of a taught attribute."""
        if self.response and (face := self.evidence):
            left, top, right, bottom = face.detected.landmarks.box
            room = 0.8 * face.detected.landmarks.length
            rows, columns = (
                slice(max(0, int(low - room)), int(high + room)) for low, high in ((top, bottom), (left, right))
            )
            self.corrected.emit(attribute, self.response.request.frame.image[rows, columns].copy(), present)

    def open_tool(self, tool: str | None) -> None:
        self.tool = tool
        self.changed.emit()

    def opened(self, opened: Opened, stepped: bool) -> None:
        """`stepped` is for the next of the same files, which keeps the paint. The first frame follows, in `show`."""
        if opened.feed:
            self._source += 1
            self.frame = self.preview = None
            self.mirrored = opened.feed.camera is not None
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
            self.responded.emit()
        self.changed.emit()

    def _plot(self, time: float | None) -> None:
        """One line is one person: another face starts another history."""
        if self.slot not in (None, self._plotted):
            self._plotted = self.slot
            self.history = History()
        if time is not None and self.preview is None:
            self.history.add(time, self.evidence)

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
        wanted = self.attribute or chosen.attribute, chosen.heatmap, chosen.map_kind
        request = Request(
            source=self._source,
            frame=self.frame,
            playing=self.playing,
            paint=self.paint,
            committee=chosen.committee,
            setup=self.setup,
            slot=chosen.slot,
            compare=self.settings.compare,
            heatmap=wanted if self.settings.show_heatmap else None,
            face_box=chosen.face_box,
        )
        if request != self._request:
            self._request = request
            self._submit(request)
