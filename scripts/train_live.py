"""Train the shipped `live` weights: each preset in live_rounds, from the model that the one before it made.

The same command resumes a stopped run. The last round's folder is the model.
"""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from splitface_gui.cli.main import main
from splitface_gui.zoo.models import is_model

ROUNDS = sorted(Path(__file__).with_name("live_rounds").glob("*.toml"))


def train_rounds(data: Path, presets: Iterable[Path], output: Path) -> int:
    """The exit status of the first round that fails, or 0."""
    start: list[str] = []
    for preset in presets:
        folder = output.resolve() / preset.stem
        command = ["train", str(data.resolve()), "--preset", str(preset), "--output", str(folder), *start]
        if not is_model(folder) and (status := main(command)):
            return status
        start = ["--start-from", str(folder)]
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("celeba", type=Path)
    parser.add_argument("output", type=Path, help="gets a model folder for each round")
    arguments = parser.parse_args()
    sys.exit(train_rounds(arguments.celeba, ROUNDS, arguments.output))
