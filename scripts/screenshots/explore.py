"""Drives the real window for the manual's pictures of Explore, and draws the README's animation."""

import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from scripts.rebuild import ROOT
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.sources.files import file_frames
from splitface_gui.sources.loopback import LoopbackStream
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE
from splitface_gui.ui.application import application
from splitface_gui.ui.explore.draw.board import VIDEO, draw_board
from splitface_gui.ui.explore.tools.sweep_plot import SweepPlot
from splitface_gui.ui.main_window import MainWindow
from splitface_gui.ui.pictures import to_array
from splitface_gui.ui.theme import apply_theme
from splitface_gui.workspace.demonstration import demonstration
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.session import SWEEP
from splitface_gui.workspace.settings import Settings
from splitface_gui.workspace.stand import DEMO_RATE

_IMAGES = ROOT / "docs" / "images"


def wait(done: Callable[[], object], then: float = 0.5) -> None:
    """Run the window until `done`, and for `then` seconds more, so that tiles finish fading."""
    end = time.monotonic() + then
    while (waiting := not done()) or time.monotonic() < end:
        end = time.monotonic() + then if waiting else end
        QApplication.processEvents()
        time.sleep(0.003)


def open_window(source: object, theme: str, size: tuple[int, int] = (1280, 720)) -> MainWindow:
    window = MainWindow(Settings(theme=theme), Setup(), DEFAULT_COMMITTEE)
    window.resize(*size)
    window.show()
    window.explore.player.open([str(source)])
    wait(lambda: window.session.evidence)
    return window


def _picture(image: QImage) -> Image.Image:
    return Image.fromarray(to_array(image.convertToFormat(QImage.Format.Format_RGB32)))


def _save(window: MainWindow, name: str) -> None:
    _picture(window.grab().toImage()).save(_IMAGES / f"{name}.jpg", quality=85, subsampling=0)


def _explore() -> None:
    window = open_window(SMILING_SAMPLE, "light")
    session = window.session
    session.workspace.put_on("mask", 0, session.placements)
    wait(lambda: session.settled)
    _save(window, "explore")
    session.workspace.undo()
    session.open_tool(SWEEP)
    sweep = window.explore.tools.pages[SWEEP]
    assert isinstance(sweep, SweepPlot)
    wait(lambda: sweep.result)
    sweep.show_step(7)
    wait(lambda: session.settled)
    _save(window, "sweep")
    window.close()


def _stand() -> None:
    with LoopbackStream(frame.image for frame in file_frames(MOVING_SAMPLE)) as stream:
        window = open_window(stream.url, "dark")
        window.present(True)
        window.showNormal()
        window.resize(1280, 720)
        wait(lambda: "hand" in window.explore.banner.title.text())
        _save(window, "stand")
        window.close()


def _animation() -> None:
    apply_theme("dark")
    first, *rest = (_picture(draw_board(snapshot, VIDEO)) for snapshot in demonstration(Setup()))
    first.save(_IMAGES / "painting.webp", save_all=True, append_images=rest, duration=1000 // DEMO_RATE, quality=80)


def rebuild(data: Path) -> None:
    application()
    _explore()
    _stand()
    _animation()
