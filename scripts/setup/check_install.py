"""Prove that a built wheel, and an install from a git URL, each do the main job from another directory.

Run it with the checkout's environment, which lends them the dependencies.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.setup.environment import ROOT

_WINDOW = """
import sys
from PySide6.QtCore import QTimer
import splitface_gui
from splitface_gui.sources.samples import SMILING_SAMPLE
from splitface_gui.ui.application import application
from splitface_gui.ui.main_window import MainWindow
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.settings import Settings

assert splitface_gui.__file__.startswith(sys.argv[1]), splitface_gui.__file__
running = application()
window = MainWindow(Settings(), Setup(), "weighted")
window.show()
window.explore.player.open([str(SMILING_SAMPLE)])
window.session.responded.connect(lambda: running.quit())
QTimer.singleShot(120_000, running.quit)
running.exec()
assert window.session.evidence, window.explore.notice.text.text()
"""


def _files(folder: Path) -> set[Path]:
    return {path for path in folder.rglob("*") if "__pycache__" not in path.parts}


def check(requirement: str, scratch: Path) -> None:
    target = scratch / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, requirement], check=True
    )
    installed, sample = _files(target), target / "splitface_gui" / "resources" / "samples" / "eileen-collins.jpg"
    settings = {"PYTHONPATH": str(target), "QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(scratch / "settings")}

    def output(*command: str | Path) -> bytes:
        return subprocess.run(
            command, cwd=scratch, env=os.environ | settings, check=True, stdout=subprocess.PIPE
        ).stdout

    (face,) = json.loads(output(target / "bin" / "splitface", "predict", sample, "--format", "jsonl"))["faces"]
    assert len(face["attributes"]) >= 40 and face["attributes"]["Smiling"]["present"], face
    output(sys.executable, "-c", _WINDOW, target)
    assert _files(target) == installed, "something was written inside the package"
    print(f"ok: {requirement}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--wheel-dir", first, ROOT], check=True
        )
        check(str(next(Path(first).glob("*.whl"))), Path(first))
        check(f"git+{ROOT.as_uri()}", Path(second))
