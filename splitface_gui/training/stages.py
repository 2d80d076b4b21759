"""SPLITFACE §3 in order: stage 1, pruning of the predictors, stage 2, and then calibration."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.calibration import logit
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.graphs import predictor_graphs
from splitface_gui.model.inputs import FULL, PREDICTORS
from splitface_gui.model.int8 import Ranges, measuring_ranges
from splitface_gui.model.network import Network
from splitface_gui.model.resnet import load_imagenet
from splitface_gui.model.runtime import Runtime
from splitface_gui.model.torch_runtime import TorchRuntime
from splitface_gui.model.weights import load_network, packed
from splitface_gui.training import calibrate
from splitface_gui.training.examples import Examples
from splitface_gui.training.gptq import gptq_rounding
from splitface_gui.training.learner import Learner
from splitface_gui.training.run import Run
from splitface_gui.training.validation import evenly_spaced, score

_CURVE_FACES = 192  # for the validation curve
_SAMPLE_FACES = 96  # for quantisation; each is read whole and occluded


@dataclass
class Stages:
    """Trains a model that reads attributes."""

    run: Run

    def __post_init__(self) -> None:
        run, attributes = self.run, self.run.attributes
        self._architecture = ARCHITECTURES[run.recipe.architecture]
        self._network = self._architecture.network(len(attributes))
        self._priors = calibrate.smoothed_fraction(run.faces.labels, run.faces.known)
        self._offsets = logit(self._priors) if run.recipe.prior_weighted else np.zeros_like(self._priors)
        self._learner = self._begin()
        self._loop = run.loop(self._learner)

    def _begin(self) -> Learner:
        run = self.run
        learner = Learner(self._network, self._priors, run.recipe)
        if run.resumes:
            return learner
        if run.start is None:
            load_imagenet(self._network)
            learner.start_from_priors()
        else:
            learner.start_from(load_network(run.start), run.start.attributes, run.attributes)
        return learner

    def train(self) -> None:
        run, learner = self.run, self._learner
        examples = Examples(run.faces, run.attributes, run.recipe)
        run.fit(self._loop, examples, "stage 1", run.recipe.first_stage, self._accuracy)
        if run.recipe.kept_predictors < len(PREDICTORS) and learner.kept.all():
            if run.processes.is_main:
                scored = score(self._runtime(), run.validation, progress=run.progress.callback("pruning"))
                known = run.validation.known
                kept = calibrate.predictors_to_keep(
                    calibrate.best_thresholds(scored, known)[1], run.recipe.kept_predictors
                )
                learner.kept.copy_(torch.tensor(kept))
                information = calibrate.information(scored, known, self._priors, self._offsets)
                learner.information.copy_(torch.tensor(information))
            learner.kept.copy_(run.processes.broadcast(learner.kept.byte()))
            self._loop.save()
        run.fit(self._loop, examples, "stage 2", 1, self._accuracy)

    def finish(self) -> tuple[bytes, dict[str, Any]]:
        """The weights and their record. Thresholds are fitted on the runtime that most users will have."""
        run, network = self.run, self._network.cpu()
        ranges = self._quantise()
        runtime = CpuRuntime(predictor_graphs(network, ranges, self._architecture), self._architecture)
        whole = score(runtime, run.validation, progress=run.progress.callback("calibrating on whole faces"))
        partial = score(runtime, run.validation, True, progress=run.progress.callback("calibrating on partial faces"))
        kept, information = self._learner.kept.cpu().numpy(), self._learner.information.cpu().numpy()
        calibration = calibrate.calibrate(
            whole, partial, run.validation.known, self._priors, self._offsets, kept, information
        )
        run.progress.report("done", 1, accuracy=float(calibration.committee_accuracy.mean()))
        record = {"attributes": run.attributes, "activation_ranges": ranges, "calibration": calibration.to_json()}
        return packed(network), record | {"training": run.record(self._loop)}

    def _quantise(self) -> Ranges:
        """Round the weights for the 8-bit runtime, and measure the ranges that it needs."""
        with gptq_rounding(self._network), measuring_ranges(self._network) as ranges:
            self._read_sample(self._network, self.run.progress.callback("measuring ranges"))
        return ranges

    def _read_sample(self, network: Network, progress: Callable[[float], None] = lambda _: None) -> None:
        """Run some training faces through a network, for the hooks that watch its layers."""
        floats = TorchRuntime(network, self._architecture, "cpu")
        for occluded in (False, True):
            score(floats, self.run.faces, occluded, _SAMPLE_FACES, progress)

    def _runtime(self) -> Runtime:
        """A runtime at the size that is being trained, since the network is several points worse at any other."""
        scale = self._learner.full_scale(self._loop.position.fraction)
        width, height = (int(side * scale) for side in self._architecture.full_size)
        return TorchRuntime(
            self._network, replace(self._architecture, full_size=(width, height)), self.run.processes.device.type
        )

    def _accuracy(self) -> float:
        """FULL's accuracy on a few validation faces."""
        scored = score(self._runtime(), self.run.validation, limit=_CURVE_FACES)
        right = (scored.logits[:, FULL] + self._offsets >= 0) == scored.labels
        known = self.run.validation.known[evenly_spaced(self.run.validation, _CURVE_FACES)]
        return float((right & known).sum() / max(1, known.sum()))
