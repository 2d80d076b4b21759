"""Choosing the build of torch that can use this machine's graphics card. This needs only the standard library."""

from __future__ import annotations

import re
import shutil
import subprocess
from typing import NamedTuple

USUAL_BUILDS = {"linux": "cu130", "win32": "cpu", "darwin": "cpu"}  # what pip's usual index has of the pinned torch


class Card(NamedTuple):
    capability: float  # CUDA's compute capability
    driver: int


def nvidia_card() -> Card | None:
    """Return the most capable card. A driver that is too old to answer the query is too old for torch as well."""
    if (tool := shutil.which("nvidia-smi")) is None:
        return None
    query = [tool, "--query-gpu=compute_cap,driver_version", "--format=csv,noheader"]
    listing = subprocess.run(query, capture_output=True, check=False).stdout
    cards = re.findall(rb"^(\d+\.\d+), (\d+)\.", listing, re.MULTILINE)
    return max((Card(float(capability), int(driver)) for capability, driver in cards), default=None)


def build_for(card: Card | None) -> str:
    """The limits are those of torch's CUDA support matrix, and NVIDIA's oldest drivers for CUDA 13 and 12."""
    if card and card.capability >= 7.5 and card.driver >= 580:
        return "cu130"
    if card and 5.0 <= card.capability < 10.0 and card.driver >= 525:
        return "cu126"
    return "cpu"
