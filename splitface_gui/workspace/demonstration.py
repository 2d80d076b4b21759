"""A few seconds of painting on a sample, read by the real networks. The stand plays it, and so does the README."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import numpy as np

from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.photo import read_photo
from splitface_gui.sources.samples import SMILING_SAMPLE
from splitface_gui.workspace.paint import Paint, Stroke
from splitface_gui.workspace.requests import Request, Setup
from splitface_gui.workspace.responder import Responder
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.settings import Settings
from splitface_gui.workspace.snapshot import Snapshot

# Each stroke's start, end and width in the aligned frame: over the mouth, over the eyes, and down one side.
_STROKES = (((62, 156), (116, 156), 32), ((58, 111), (120, 111), 26), ((118, 70), (112, 176), 44))
_STEPS, _PAUSE = 7, 16  # snapshots while a stroke grows, and once it is finished


def demonstration(setup: Setup, progress: Callable[[float], None] = lambda _: None) -> list[Snapshot]:
    requests: list[Request] = []
    session = Session(requests.append, Settings(), replace(setup, taught=()), DEFAULT_COMMITTEE)
    session.show(Frame(read_photo(SMILING_SAMPLE)), playing=False)
    with closing(Responder()) as responder:

        def read(*strokes: Stroke) -> Snapshot:
            session.workspace.commit(Paint(strokes))
            while requests:
                session.answered(responder.respond(requests.pop()))
            assert session.snapshot
            return session.snapshot

        bare, snapshots = read(), []
        for number, (start, end, width) in enumerate(_STROKES):
            progress(number / len(_STROKES))
            growing = [read(Stroke(np.array([start, tip]), width, slot=0)) for tip in np.linspace(start, end, _STEPS)]
            snapshots += [bare] * (_PAUSE // 2) + growing + growing[-1:] * _PAUSE
    return snapshots
