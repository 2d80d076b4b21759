"""Where the pinned packages have wheels. This needs only the standard library, and runs on Pythons too old for them."""

from __future__ import annotations

import platform
import sys
import sysconfig
from typing import NamedTuple

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]


class Platform(NamedTuple):
    name: str
    oldest: str  # release of macOS, or of Linux's glibc
    target: str  # uv's name for the platform


PLATFORMS = {
    ("linux", "x86_64"): Platform("Linux on x86-64 with glibc 2.34 or later", "2.34", "x86_64-manylinux_2_34"),
    ("linux", "aarch64"): Platform("Linux on ARM64 with glibc 2.39 or later", "2.39", "aarch64-manylinux_2_39"),
    ("darwin", "arm64"): Platform("macOS 14 or later on Apple silicon", "14.0", "aarch64-apple-darwin"),
    ("win32", "win-amd64"): Platform("Windows on x86-64", "", "x86_64-pc-windows-msvc"),
}


class Machine(NamedTuple):
    system: str
    processor: str
    release: str
    python: str


def this_machine() -> Machine:
    python = f"{sys.version_info[0]}.{sys.version_info[1]}"
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        python += " free-threaded"
    if platform.python_implementation() != "CPython":
        python += f" ({platform.python_implementation()})"
    # On Windows it is Python's own build that counts, since an x86-64 one runs on ARM too.
    processor = sysconfig.get_platform() if sys.platform == "win32" else platform.machine()
    release = platform.mac_ver()[0] if sys.platform == "darwin" else platform.libc_ver()[1]
    return Machine(sys.platform, processor, release, python)


def _numbers(release: str) -> list[int]:
    return [int(part) for part in f"{release}.0.0".split(".") if part.isdigit()][:2]


def why_unsupported(machine: Machine) -> str | None:
    known = PLATFORMS.get((machine.system, machine.processor))
    if known is None or _numbers(machine.release) < _numbers(known.oldest):
        lines = [
            f"SplitFace cannot be installed here ({' '.join(machine[:3]).strip()}): its packages are built only for",
            *(f"  {each.name}" for each in PLATFORMS.values()),
        ]
        if machine[:2] == ("darwin", "x86_64"):
            lines.append("torch has no build for Intel Macs. If this Mac has Apple silicon, use an arm64 Python.")
        return "\n".join(lines)
    if machine.python not in PYTHONS:
        return (
            f"SplitFace needs Python {PYTHONS[0]} to {PYTHONS[-1]}, and this is {machine.python}. "
            f"Install Python {PYTHONS[-1]}, and run this again with it."
        )
    return None
