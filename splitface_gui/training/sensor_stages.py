"""Training the occlusion sensor, in one stage."""

from pathlib import Path
from typing import Any

import torch

from splitface_gui.model.architectures import ARCHITECTURES, architecture_of
from splitface_gui.model.int8 import measuring_ranges
from splitface_gui.model.resnet import load_imagenet
from splitface_gui.model.sensor_network import SensorNetwork
from splitface_gui.model.weights import packed, unpack
from splitface_gui.training.run import Run
from splitface_gui.training.sensor_examples import SensorExamples
from splitface_gui.training.sensor_learner import SensorLearner
from splitface_gui.training.sensor_sources import RealOccluders

_CHECKED = 192


class SensorStages:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._network: SensorNetwork = ARCHITECTURES[run.recipe.architecture].network()
        real = RealOccluders(Path(run.recipe.real_occluders).expanduser()) if run.recipe.real_occluders else None
        learner = SensorLearner(self._network, run.recipe.freeze_early_layers)
        if not run.resumes:
            if run.start is None:
                load_imagenet(self._network)
                learner.start_from_priors()
            else:
                unpack(source := architecture_of(run.start, "sensor").network(), run.start)
                learner.start_from(source)
        self._loop = run.loop(learner)
        self._examples = SensorExamples(run.faces, run.recipe.seed, real, self._network.stride)

    def train(self) -> None:
        self._run.fit(self._loop, self._examples, "training", 1, self._accuracy)

    def finish(self) -> tuple[bytes, dict[str, Any]]:
        network = self._network.cpu().eval()
        with measuring_ranges(network) as ranges:
            for start in range(0, _CHECKED, 16):
                network(torch.tensor(self._examples[range(start, start + 16)][0]))
        record = {"attributes": [], "activation_ranges": ranges, "calibration": {}}
        return packed(network), record | {"training": self._run.record(self._loop)}

    @torch.no_grad()
    def _accuracy(self) -> float:
        """The pixel accuracy, weighted as in the loss, on validation faces under drawn occluders."""
        batch = SensorExamples(self._run.validation, 0, stride=self._network.stride)[range(_CHECKED)]
        pixels, targets, weights = (torch.tensor(part, device=self._run.processes.device) for part in batch)
        right = (self._network.eval()(pixels) > 0) == (targets > 0.5)
        return float((right * weights).sum() / weights.sum())
