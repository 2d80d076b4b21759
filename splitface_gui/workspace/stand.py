"""The stand, or kiosk mode: Explore runs unattended, for one visitor after another.

A visitor is a track, and nothing recognises a face. All that belongs to a visit goes when its track ends.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from psygnal import Signal

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.sources.frame import Frame
from splitface_gui.workspace.prompts import PROMPTS, Prompt
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.snapshot import TAGLINE, Snapshot

# In seconds:
_GRACE = 1.5  # a visitor may be out of sight for this long, as behind their own hand
_HOLD = 0.3  # a prompt counts as done once it has held for this long, so a blink is not enough
_OUTCOME = 3  # its outcome is on show for this long
_PATIENCE = 15  # after this, a prompt that is not done gives way to the next
DEMO_RATE = 8  # snapshots a second
_NEARER = 1.25  # another face takes over once it is this many times as tall as the visitor's
_INVITATION = "Step up and try it", TAGLINE
_FREE_PLAY = "Hide any part of your face", "See which parts drop out, and which answers survive."


@dataclass
class Visit:
    source: int
    track: int
    last_seen: float
    prompted_at: float
    prompts: deque[Prompt]
    held_since: float | None = None  # the prompt has been met since then
    outcome: str = ""


class Stand:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.demonstration: Sequence[Snapshot] = ()  # it plays while nobody is there
        self.visit: Visit | None = None
        self._session = session
        self._clock = session.clock
        self._idle_since = 0.0
        self._frame = session.frame  # at the last tick
        self._ended_on: Frame | None = None  # the frame on which the last visit ended
        session.responded.connect(self._watch)

    @property
    def words(self) -> tuple[str, str]:
        """What the banner says: one line in large type, and one under it."""
        visit = self.visit
        if visit and visit.prompts:
            return (visit.outcome, "") if visit.outcome else visit.prompts[0][:2]
        if self._session.live:
            return _FREE_PLAY if visit else _INVITATION
        comparison = self._session.comparison if visit else None
        return "SplitFace", comparison.headline if comparison and comparison.headline else TAGLINE

    def start(self) -> None:
        self._session.present(True)
        self._idle_since = self._clock()
        if faces := self._faces():  # whoever starts it keeps their paint
            self._welcome(faces[self._session.slot or 0])
        self.tick()

    def stop(self) -> None:
        if self.visit and self._session.live:
            self._session.start_afresh()
        self.visit = None
        self._session.present(False)

    def tick(self) -> None:
        """Call it DEMO_RATE times a second. A camera that is unplugged sends nothing, so only this notices that."""
        session, now = self._session, self._clock()
        stalled, self._frame = session.playing and session.frame is self._frame, session.frame
        if self.visit and not stalled and self._visitors_slot() is not None:
            self.visit.last_seen = now
        if self.visit and now - self.visit.last_seen > _GRACE:
            self._end_visit()
        if not self.visit and self.demonstration:
            session.play_demo(self.demonstration[int(DEMO_RATE * (now - self._idle_since)) % len(self.demonstration)])
        self.changed.emit()

    def _end_visit(self) -> None:
        self.visit = None
        self._idle_since = self._clock()
        self._ended_on = self._session.frame
        if self._session.live:
            self._session.start_afresh()

    def _faces(self) -> dict[int, Evidence]:
        response = self._session.response
        return response.evidence_by_slot if response else {}

    def _visitors_slot(self) -> int | None:
        visit, response = self.visit, self._session.response
        if not (visit and response and response.request.source == visit.source):
            return None
        return next((slot for slot, face in response.faces.items() if face.id == visit.track), None)

    def _watch(self) -> None:
        """Follow the nearest person. Paint on a photo or a video file stays, because it is the lecturer's."""
        session, visit, faces = self._session, self.visit, self._faces()
        # The last frame of an unplugged camera may be read again, but nobody is there.
        if not (session.presenting and faces) or (session.playing and session.frame is self._ended_on):
            return
        heights = {slot: face.detected.landmarks.length for slot, face in faces.items()}
        nearest, own = max(heights, key=heights.__getitem__), self._visitors_slot()
        if visit and own is not None and heights[nearest] < _NEARER * heights[own]:
            self._go_on(visit, faces[own])
            return
        # A visitor who is out of sight is waited for, unless somebody else has taken their place.
        if not visit or own is not None or session.selection.slot in faces:
            if session.live:
                session.start_afresh()
                session.select(slot=nearest)
            self._welcome(faces[nearest])

    def _welcome(self, face: Evidence) -> None:
        session, now = self._session, self._clock()
        assert session.response
        prompts = [prompt for prompt in PROMPTS if session.live and prompt.attribute in session.attributes]
        self.visit = Visit(session.response.request.source, face.detected.id, now, now, deque(prompts))
        session.play_demo(None)
        self._prompt(self.visit)

    def _prompt(self, visit: Visit) -> None:
        visit.prompted_at, visit.held_since, visit.outcome = self._clock(), None, ""
        if self._session.live:
            self._session.select(attribute=(visit.prompts or PROMPTS)[0].attribute)

    def _go_on(self, visit: Visit, face: Evidence) -> None:
        visit.last_seen = now = self._clock()
        if not visit.prompts:
            return
        prompt = visit.prompts[0]
        view = AttributeView(face, prompt.attribute)
        if now - visit.prompted_at > (_OUTCOME if visit.outcome else _PATIENCE):
            visit.prompts.popleft()
            self._prompt(visit)
        elif not prompt.done(view):
            visit.held_since = None
        elif visit.held_since is None:
            visit.held_since = now
        elif now - visit.held_since >= _HOLD:
            visit.prompted_at = visit.prompted_at if visit.outcome else now
            visit.outcome = prompt.outcome(view)
