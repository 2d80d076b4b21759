"""For a long walk, set SPLITFACE_WALK to the number of steps, and SPLITFACE_SEED for another one."""

import os
import random

from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from splitface_gui.choices import COMMITTEES
from splitface_gui.sources.samples import MOVING_SAMPLE, STILL_SAMPLE
from splitface_gui.ui.explore.tools.panel import TOOLS

KEYS = [
    *"BEOCLSHPFT0123456789[],.",
    "F5",
    "Esc",
    "Space",
    "Left",
    "Right",
    "Up",
    "Down",
    "Ctrl+Z",
    "Ctrl+Shift+Z",
    "Ctrl+Shift+C",
]


def test_doing_anything_in_any_order_while_a_stream_plays(user, stream, tmp_path, qtbot):
    chance, session, exports = random.Random(int(os.environ.get("SPLITFACE_SEED", 0))), user.session, user.tab.exports
    Image.new("RGB", (9, 300)).save(tmp_path / "blank.png")
    (tmp_path / "empty.jpg").touch()
    sources = [stream.url] * 4 + [
        STILL_SAMPLE,
        MOVING_SAMPLE,
        tmp_path / "blank.png",
        tmp_path / "empty.jpg",
        STILL_SAMPLE.parent,
    ]

    def somewhere(widget):
        return QPoint(chance.randint(1, max(1, widget.width() - 1)), chance.randint(1, max(1, widget.height() - 1)))

    def drag():
        button = chance.choice([Qt.MouseButton.LeftButton] * 4 + [Qt.MouseButton.RightButton])
        qtbot.mousePress(user.canvas, button, pos=somewhere(user.canvas))
        qtbot.mouseMove(user.canvas, somewhere(user.canvas))
        if chance.random() < 0.3:
            user.press(chance.choice(KEYS))
        qtbot.mouseMove(user.canvas, somewhere(user.canvas) * 2)
        qtbot.mouseRelease(user.canvas, button)

    def use_a_tool():
        session.open_tool(chance.choice(list(TOOLS)))
        tool = user.tab.tools.pages.get(session.tool, user.tab.split)
        if buttons := tool.findChildren(QPushButton):
            user.click(chance.choice(buttons))
        elif target := tool.childAt(somewhere(tool)):
            user.click(target, somewhere(target)) if not target.inherits("QComboBox") else None

    def export():
        action, name = chance.choice(
            [
                (exports.record, "a.mp4"),
                (exports.results, "a.csv"),
                (exports.mask, "m.png"),
                (exports.slide, "s.jpg"),
                (exports.workspace, "a.splitface"),
            ]
        )
        user.save(action, tmp_path / name)

    moves = {
        lambda: user.press(chance.choice(KEYS)): 12,
        drag: 6,
        use_a_tool: 5,
        export: 1,
        user.tab.start_lesson: 0.3,
        lambda: user.player.open([str(chance.choice(sources))]): 2,
        lambda: session.select(committee=chance.choice(list(COMMITTEES))): 1,
        lambda: session.set_up(sense_occlusion=chance.random() < 0.5): 0.5,
        lambda: user.click(user.tab.panel.answers, somewhere(user.tab.panel.answers)): 2,
        lambda: user.click(user.tab.split, somewhere(user.tab.split)): 2,
        lambda: user.choose("Show judgemental attributes"): 1,
        lambda: user.window.resize(chance.randint(700, 1400), chance.randint(500, 900)): 1,
    }
    user.open(stream.url)
    for _ in range(int(os.environ.get("SPLITFACE_WALK", 150))):
        chance.choices(list(moves), list(moves.values()))[0]()
        turns = iter(range(chance.randint(1, 8), -1, -1))
        user.wait(lambda turns=turns: not next(turns))
        assert session.failure is None
        if response := session.response:
            assert (response.request.source, response.request.setup) == (user.player.source, session.setup)

    user.wait(lambda: not user.player.opening.busy)
    user.player.play(False)
    user.settle()
    exports.job.cancel()
    request = session.response.request
    assert (request.frame, request.paint, request.committee) == (
        user.player.frame,
        session.paint,
        session.selection.committee,
    )
