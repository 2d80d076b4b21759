"""The weights as they were before fine-tuning: they read CelebA's 40 attributes, and have seen no other data set."""

import subprocess
from pathlib import Path

from scripts.rebuild import ROOT
from splitface_gui.zoo.models import ModelFolder, is_model, open_model

COMMIT = "99e58f7"


def celeba_only(name: str, data: Path) -> ModelFolder:
    """`live` or `ordinary`, copied from git's history into the data folder. A shallow clone lacks them."""
    folder = data / "models" / f"{name}-{COMMIT}"
    if not is_model(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for file in ("weights.safetensors", "model.json"):
            command = ["git", "show", f"{COMMIT}:model_zoo/{name}/{file}"]
            (folder / file).write_bytes(subprocess.check_output(command, cwd=ROOT))
    return open_model(folder)
