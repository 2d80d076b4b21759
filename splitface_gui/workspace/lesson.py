"""The guided tour. Each step says what to do, and waits until the person has done it."""

from collections.abc import Callable
from typing import NamedTuple

from psygnal import Signal

from splitface_gui.workspace.prompts import mouth_covered
from splitface_gui.workspace.session import SWEEP, VOTE, Session


class Step(NamedTuple):
    telling: str  # what the screen shows
    task: str
    done: Callable[[Session], bool]
    tool: str = ""  # the one whose button the task names


def _mouth_painted(session: Session) -> bool:
    painted = session.response and session.response.request.paint.strokes
    return bool(painted and session.evidence and mouth_covered(session.evidence))


STEPS = (
    Step(
        "SplitFace reads a face from 14 overlapping parts, and keeps reading it when some of them are hidden.",
        "Paint over the mouth.",
        _mouth_painted,
    ),
    Step(
        "The painted parts dropped out, and the rest voted without them. Orange is evidence for, and blue against.",
        "Click a part that still votes, to see it up close.",
        lambda session: session.enlarged is not None,
    ),
    Step(
        "A part sees only its own pixels. On the right, an ordinary network gets the same painted picture.",
        "Click another answer, to see its vote.",
        lambda session: session.attribute != "Smiling",
    ),
    Step(
        "Every answer has its own vote. When the pieces add up to too little, SplitFace says “can't tell”.",
        f"Find its limit: press “{SWEEP}”, and point along the left plot.",
        lambda session: session.preview is not None,
        SWEEP,
    ),
    Step(
        "Most of its robustness comes from training on hidden faces. The parts show where an answer comes from.",
        "Now try another face.",
        lambda session: False,  # opening one ends the lesson
    ),
)


class Lesson:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.number: int | None = None  # of the present step, from 0
        self.between_strokes: Callable[[], bool] = lambda: True
        self._session = session
        session.changed.connect(self.check)

    @property
    def step(self) -> Step | None:
        return None if self.number is None else STEPS[self.number]

    def start(self) -> None:
        """The caller opens a face to paint on."""
        self._session.prefer(compare=True, show_heatmap=False)
        self._session.open_tool(VOTE)
        self._session.enlarge(None)
        self._session.select(attribute="Smiling")
        self._go(0)

    def end(self) -> None:
        self._go(None)
        self._session.prefer(lesson_done=True)

    def source_opened(self) -> None:
        if self.step is STEPS[-1]:
            self.end()

    def check(self) -> None:
        """A step does not end during a stroke, or the next would pass unread."""
        if self.number is not None and self.between_strokes() and STEPS[self.number].done(self._session):
            self._go(self.number + 1)

    def _go(self, number: int | None) -> None:
        self.number = number
        if self.step and self.step.tool:  # the sweep is best watched with all the parts on show
            self._session.enlarge(None)
        self.changed.emit()
