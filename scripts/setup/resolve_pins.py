"""Check that constraints.txt pins a wheel of every package for each platform and Python. Needs `pip install uv`.

pip cannot do this, since it judges a dependency's markers by the machine that it runs on.
"""

import os
import re
import shutil
import subprocess
import sys

from scripts.setup.environment import ROOT
from scripts.setup.platforms import PLATFORMS, PYTHONS, Platform

# torch pins these itself, and only its CUDA build has them.
_CUDA_PACKAGES = ("nvidia-", "cuda-", "triton")


def _names(requirements: str) -> set[str]:
    return {re.sub(r"[_.]", "-", name).lower() for name in re.findall(r"^([\w.-]+)==", requirements, re.MULTILINE)}


def problems(platform: Platform, python: str) -> str:
    command = "uv pip compile pyproject.toml --extra test --constraint constraints.txt --only-binary :all: --quiet"
    uv = subprocess.run(
        [*command.split(), "--python-platform", platform.target, "--python-version", python],
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": PLATFORMS["darwin", "arm64"].oldest},
        capture_output=True,
        text=True,
        check=False,
    )
    if uv.returncode:
        return uv.stderr.strip()
    loose = _names(uv.stdout) - _names((ROOT / "constraints.txt").read_text(encoding="utf-8")) - {"pip"}
    lines = [line for line in uv.stdout.splitlines() if _names(line) & loose and not line.startswith(_CUDA_PACKAGES)]
    return f"not pinned: {' '.join(lines)}" if lines else ""


if __name__ == "__main__":
    if not shutil.which("uv"):
        sys.exit("This needs uv on the PATH: pip install uv")
    failed = False
    for each in PLATFORMS.values():
        for version in PYTHONS:
            found = problems(each, version)
            failed |= bool(found)
            print(f"{each.name}, Python {version}: {found or 'ok'}", flush=True)
    sys.exit(failed)
