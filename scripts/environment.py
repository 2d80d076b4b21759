"""The checkout's own virtual environment, made from pinned versions. This needs only the standard library."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from platforms import this_machine, why_unsupported

ROOT = Path(__file__).resolve().parent.parent
_DEBIAN = (ROOT / "scripts" / "debian-packages.txt").read_text(encoding="utf-8").split()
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
    """`.venv`, or a short path in the home folder where torch would not fit into that."""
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
    """Those that Qt and OpenCV expect a Linux system to have."""
    packages = next(_FOLDER.glob("lib*/python*/site-packages/PySide6")).parent
    files = [packages / f"PySide6/Qt/plugins/platforms/libq{platform_plugin}.so", *packages.glob("cv2/cv2*.so")]
    listing = subprocess.run(["ldd", *map(str, files)], capture_output=True, text=True, check=False).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


def create(folder: Path, with_pip: bool = True) -> None:
    try:
        venv.create(folder, symlinks=os.name != "nt", with_pip=with_pip)
    except OSError:  # on a drive with no symbolic links: venv links lib64 to lib, unless it is there
        (folder / "lib64").mkdir(parents=True, exist_ok=True)
        venv.create(folder, with_pip=with_pip)


def has_own_index(python: Path) -> bool:
    """pip is asked, since it alone knows all its files and variables."""
    pip = subprocess.run([python, "-m", "pip", "config", "list"], capture_output=True, check=False)
    setting = rb"^\S+\.((extra-)?index-url|pypi-url|find-links|no-index)="
    return pip.returncode != 0 or re.search(setting, pip.stdout, re.MULTILINE) is not None


def has_nvidia_card() -> bool:
    tool = shutil.which("nvidia-smi")
    return tool is not None and b"GPU 0" in subprocess.run([tool, "-L"], capture_output=True, check=False).stdout


def torch_build(system: str, nvidia: bool) -> str | None:
    """The build to take from torch's own index. The ordinary index has CUDA on Linux, and lacks it on Windows."""
    return {("linux", False): "cpu", ("win32", True): "cu130"}.get((system, nvidia))


def install() -> None:
    pip = [str(PYTHON), "-m", "pip", "install", "--constraint", str(ROOT / "constraints.txt")]
    if not has_own_index(PYTHON) and (build := torch_build(sys.platform, has_nvidia_card())):
        torch = [*pip, "--no-deps", "--index-url", f"{_TORCH_INDEX}/{build}", "torch"]
        if subprocess.run(torch, check=False).returncode:  # not `run`: after Ctrl+C, nothing else may start
            other = "3 GB larger" if build == "cpu" else "unable to use the GPU"
            print(f"torch's {build} build could not be installed. Taking the usual one, {other}.", file=sys.stderr)
    if run(*pip, "--editable", f"{ROOT}[test]"):
        sys.exit("The packages could not be installed; pip's message above says why.")


def prepare(platform_plugin: str) -> None:
    """Quick once it has been done."""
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
    if not fetched.is_file():
        if run(PYTHON, "-m", "splitface_gui", "models", "fetch"):
            sys.exit(1)
        fetched.touch()
