import pytest

from splitface_gui.sources.feeds import Feed
from splitface_gui.sources.frame import Frame
from splitface_gui.workspace.opening import Opened
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.responder import Responder
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.settings import Settings


class Desk:
    """A session and its responder, with no window and with a clock that only `play` moves."""

    def __init__(self, image):
        self.requests, self.responder, self.now = [], Responder(), 0.0
        self.session = Session(self.requests.append, Settings(), Setup(device="cpu"), "weighted")
        self.session.clock = lambda: self.now
        self.open(image)

    def open(self, image):
        frame = Frame(image)
        self.session.opened(Opened(Feed("photo", frame), []), False)
        self.session.show(frame, False)

    def answer(self):
        self.session.answered(self.responder.respond(self.requests[-1]))

    def play(self, image, seconds, each_frame=lambda: None):
        for _ in range(round(4 * seconds)):
            self.now += 0.25
            self.session.show(Frame(image, round(4 * self.now), self.now), True)
            self.answer()
            each_frame()


@pytest.fixture
def new_desk():
    desks = []
    yield lambda image: desks.append(Desk(image)) or desks[-1]
    for desk in desks:
        desk.responder.close()
