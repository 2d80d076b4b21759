"""The guided tour. Each step says what to do, and waits until the person has done it."""

from collections.abc import Callable
from typing import NamedTuple

from psygnal import Signal

from splitface_gui.analysis.parts import MIN_IN_VIEW, fractions_in_view
from splitface_gui.workspace.session import Session

WHO_VOTED, DEGRADATION, WHERE = "Who voted", "How it degrades", "Where it looked"
CAMERA = "Camera"


class Step(NamedTuple):
    seen: str  # what the last step showed
    task: str
    done: Callable[[Session], bool]
    control: str = ""  # the title of the one to press


def _mouth_painted(session: Session) -> bool:
    face = session.evidence
    painted = session.response and session.response.request.paint.strokes
    return bool(
        face and painted and fractions_in_view(face.detected.aligned.points, face.hidden)["mouth"] < MIN_IN_VIEW
    )


STEPS = (
    Step("", "Paint over the mouth.", _mouth_painted),
    Step(
        "An ordinary network, in the right column, sees the same picture. Red marks each answer that flipped.",
        "Click a red answer. If there is none, paint more.",
        lambda session: session.picked is not None,
    ),
    Step(
        "It never saw a hidden face. SplitFace learned from many, so it says “can't tell”, or infers (striped).",
        f"Press “{WHO_VOTED}” to see how it reads the smile.",
        lambda session: session.tool == WHO_VOTED,
        WHO_VOTED,
    ),
    Step(
        "Each region of the face votes from its own pixels. Painted regions drop out, and the rest vote on.",
        f"Press “{WHERE}”.",
        lambda session: session.tool == WHERE,
        WHERE,
    ),
    Step(
        "Orange is evidence for, and blue against. The evidence has moved to what can still be seen.",
        f"Find its limit: press “{DEGRADATION}” and point along the left plot.",
        lambda session: session.preview is not None,
        DEGRADATION,
    ),
    Step(
        "Hide enough, and every network is left guessing. SplitFace gets there later. A click keeps a cover.",
        "Save a slide, then try your camera with a hand over your mouth.",
        lambda session: session.mirrored,
        CAMERA,
    ),
)
_OF_THE_SMILE = (0, 3)  # the steps that begin with it chosen


class Lesson:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.place: int | None = None
        self.between_strokes: Callable[[], bool] = lambda: True
        self._session = session
        session.changed.connect(self.check)

    @property
    def step(self) -> Step | None:
        return None if self.place is None else STEPS[self.place]

    def start(self) -> None:
        """The caller opens a face to paint on."""
        self._session.prefer(compare=True, show_heatmap=True)
        self._session.open_tool(None)
        self._go(0)

    def end(self) -> None:
        self._go(None)

    def check(self) -> None:
        """A step does not end during a stroke, or the next would pass unread."""
        if self.place is not None and self.between_strokes() and STEPS[self.place].done(self._session):
            self._go(self.place + 1 if self.place + 1 < len(STEPS) else None)

    def _go(self, place: int | None) -> None:
        self.place = place
        self._session.picked = None
        if place in _OF_THE_SMILE:
            self._session.select(attribute="Smiling")
        if place is None:
            self._session.prefer(lesson_done=True)
        self.changed.emit()
