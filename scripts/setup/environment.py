"""The checkout's own virtual environment, made from pinned versions. This needs only the standard library."""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

from .platforms import this_machine, why_unsupported
from .torch_build import USUAL_BUILDS, build_for, nvidia_card

ROOT = Path(__file__).resolve().parents[2]
_DEBIAN = Path(__file__).with_name("debian-packages.txt").read_text(encoding="utf-8").split()
_TORCH_INDEX = "https://download.pytorch.org/whl"
_WINDOWS_PATH = 259  # characters, unless long paths are switched on
_TORCH_PATH = len("/Lib/site-packages/") + 180  # its deepest file has 171, and more in a CUDA build


def _long_paths_work() -> bool:
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
                return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except OSError:
            return False
    return True


def environment_folder(root: Path, long_paths: bool) -> Path:
    """Return `.venv`, or a short path in the home folder if torch's files would have too long a path there."""
    folder = root / ".venv"
    if long_paths or len(str(folder)) + _TORCH_PATH <= _WINDOWS_PATH or (folder / "installed").is_file():
        return folder
    return Path.home() / ".splitface" / hashlib.sha256(os.fsencode(root)).hexdigest()[:8]


_FOLDER = environment_folder(ROOT, _long_paths_work())
PYTHON = _FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: object) -> int:
    with subprocess.Popen([str(word) for word in command]) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:  # the child got it too, and may need a moment to save
                continue


def missing_libraries(platform_plugin: str) -> list[str]:
    """List the libraries that Qt and OpenCV need and this Linux system lacks."""
    packages = next(_FOLDER.glob("lib*/python*/site-packages/PySide6")).parent
    files = [packages / f"PySide6/Qt/plugins/platforms/libq{platform_plugin}.so", *packages.glob("cv2/cv2*.so")]
    listing = subprocess.run(["ldd", *map(str, files)], capture_output=True, text=True, check=False).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


def create(folder: Path, with_pip: bool = True) -> None:
    try:
        venv.create(folder, symlinks=os.name != "nt", with_pip=with_pip)
    except OSError:  # The drive has no symbolic links. venv would link lib64 to lib, so make that folder first.
        (folder / "lib64").mkdir(parents=True, exist_ok=True)
        venv.create(folder, with_pip=with_pip)


def has_own_index(python: Path) -> bool:
    """Ask pip whether the user has configured an index, since only pip knows all its files and variables."""
    pip = subprocess.run([python, "-m", "pip", "config", "list"], capture_output=True, check=False)
    setting = rb"^\S+\.((extra-)?index-url|pypi-url|find-links|no-index)="
    return pip.returncode != 0 or re.search(setting, pip.stdout, re.MULTILINE) is not None


def install() -> None:
    pip = [str(PYTHON), "-m", "pip", "install", "--constraint", str(ROOT / "constraints.txt")]
    card = nvidia_card()
    build = build_for(card)
    if card and build == "cpu":
        print("This NVIDIA card or its driver is too old for torch, so the CPU will do the work.", file=sys.stderr)
    if build != USUAL_BUILDS[sys.platform] and not has_own_index(PYTHON):
        torch = [*pip, "--no-deps", "--index-url", f"{_TORCH_INDEX}/{build}", "torch"]
        if subprocess.run(torch, check=False).returncode:  # `run` would swallow Ctrl+C and go on to the next install
            other = "3 GB larger" if build == "cpu" else "unable to use the GPU"
            print(f"torch's {build} build could not be installed. Taking the usual one, {other}.", file=sys.stderr)
    if run(*pip, "--editable", f"{ROOT}[test]"):
        sys.exit("The packages could not be installed; pip's message above says why.")


def prepare(platform_plugin: str, fetch: bool = True) -> None:
    """Make the environment, check the system's libraries and `fetch` the face detector. Finished steps are skipped."""
    stamp = _FOLDER / "installed"
    wanted = b"".join((ROOT / name).read_bytes() for name in ("constraints.txt", "pyproject.toml"))
    exists = stamp.is_file() and PYTHON.exists()
    if not exists or stamp.read_bytes() != wanted:
        if not exists and (reason := why_unsupported(this_machine())):
            sys.exit(reason)
        print(f"Installing into {_FOLDER}…", file=sys.stderr, flush=True)
        if not exists:
            create(_FOLDER)
        install()
        # pip compiles what it installs, but not an editable checkout, and Python may be told to keep no bytecode.
        run(PYTHON, "-m", "compileall", "-q", ROOT / "splitface_gui")
        stamp.write_bytes(wanted)
    if sys.platform == "linux" and (missing := missing_libraries(platform_plugin)):
        sys.exit(
            f"This system lacks {', '.join(missing)}. On Debian or Ubuntu:\n  sudo apt-get install {' '.join(_DEBIAN)}"
        )
    fetched = _FOLDER / "fetched"
    if fetch and not fetched.is_file():
        if run(PYTHON, "-m", "splitface_gui", "models", "fetch"):
            sys.exit(1)
        fetched.touch()
