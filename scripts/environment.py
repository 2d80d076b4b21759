"""The checkout's own virtual environment, made from pinned versions. This needs only the standard library."""

import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_FOLDER = ROOT / ".venv"
PYTHON = _FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_DEBIAN = (ROOT / "scripts" / "debian-packages.txt").read_text(encoding="utf-8").split()


def run(*command: object) -> int:
    with subprocess.Popen([str(word) for word in command]) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:  # the child got it too, and may need a moment to save
                continue


def missing_libraries(platform_plugin: str) -> list[str]:
    """Those that Qt and OpenCV expect a Linux system to have."""
    packages = next(_FOLDER.glob("lib/python*/site-packages"))
    files = [packages / f"PySide6/Qt/plugins/platforms/libq{platform_plugin}.so", *packages.glob("cv2/cv2*.so")]
    listing = subprocess.run(["ldd", *map(str, files)], capture_output=True, text=True, check=False).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


def prepare(platform_plugin: str) -> None:
    """Quick once it has been done."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"SplitFace needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    stamp, wanted = (
        _FOLDER / "installed",
        b"".join((ROOT / name).read_bytes() for name in ("constraints.txt", "pyproject.toml")),
    )
    if not stamp.is_file() or stamp.read_bytes() != wanted:
        print(f"Installing into {_FOLDER}…", file=sys.stderr, flush=True)
        venv.create(_FOLDER, with_pip=True)
        if run(PYTHON, "-m", "pip", "install", "--constraint", ROOT / "constraints.txt", "--editable", f"{ROOT}[test]"):
            sys.exit("The packages could not be installed; pip's message above says why.")
        stamp.write_bytes(wanted)
    if sys.platform == "linux" and (missing := missing_libraries(platform_plugin)):
        sys.exit(
            f"This system lacks {', '.join(missing)}. On Debian or Ubuntu:\n  sudo apt-get install {' '.join(_DEBIAN)}"
        )
    fetched = _FOLDER / "fetched"
    if not fetched.is_file():
        if run(PYTHON, "-m", "splitface_gui", "models", "fetch"):
            sys.exit(1)
        fetched.touch()
