"""A model's mean accuracy in int8 and in fp32, on the same faces. For docs/performance.md."""

import argparse
from pathlib import Path

from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.face_cache import cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.evaluation.metrics import paired_gain, signed
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import vote
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.torch_runtime import TorchRuntime
from splitface_gui.model.weights import load_network
from splitface_gui.training.validation import score
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--limit", type=int, default=1000)
    arguments = parser.parse_args()
    dataset, model, scores = load_dataset(arguments.data), open_model(arguments.model), []
    faces = cached_faces(dataset.splits["test"].sample(arguments.limit), dataset.centred)
    for runtime in CpuRuntime.of(model), TorchRuntime(load_network(model), architecture_of(model), "cpu"):
        logits, visible, labels = score(runtime, faces)
        scores.append(vote(DEFAULT_COMMITTEE, logits, visible, Calibration.of(model)).scores)
        print(f"{runtime.label}: {100 * ((scores[-1] >= 0.5) == labels).mean():.2f}% on {len(faces)} test faces")
    print(f"The difference is {signed(paired_gain(scores[0], scores[1], labels, labels | True))} points")
