"""What the networks learn to say of each photo: its labels, and the scores of `live` before this stage.

Those scores keep the 40 attributes from drifting on photos that have no such labels, and soften CelebA's noisy ones.
"""

from pathlib import Path

import numpy as np
from tqdm import trange

from scripts.recipes.finetune.labels import CELEBA, LabelledPhotos
from scripts.recipes.finetune.photo_sets import kept
from scripts.recipes.released import celeba_only
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.face.light import relit
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import vote
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.training.validation import face_inputs
from splitface_gui.zoo.models import DEFAULT_MODEL

_CELEBA_LABEL_WEIGHT = 0.45  # other labels count in full, because they correct the earlier model


def _scores(photos: LabelledPhotos, data: Path) -> np.ndarray:
    model, scores = celeba_only(DEFAULT_MODEL, data), []
    runtime, calibration = CpuRuntime.of(model), Calibration.of(model)
    for index in trange(len(photos), desc="earlier scores"):
        face, _ = relit(photos[index])
        image, boxes, visible = face_inputs(face, face.outside)
        (prediction,) = runtime.predict(image[None], boxes[None], visible[None])
        scores.append(vote(DEFAULT_COMMITTEE, prediction.logits, visible, calibration).scores)
    return np.array(scores, np.float32)


def earlier_scores(photos: LabelledPhotos, data: Path) -> np.ndarray:
    """(photos, 40) probabilities for the training photos."""
    return kept(data, "train-earlier-scores", lambda: _scores(photos, data))


def soft_targets(labels: np.ndarray, scores: np.ndarray, from_celeba: np.ndarray) -> np.ndarray:
    """(photos, 46) probabilities from ternary labels. An added attribute that has no label stays NaN."""
    targets, first = labels.copy(), labels[:, : len(CELEBA)]
    weights = np.where(from_celeba, _CELEBA_LABEL_WEIGHT, 1)[:, None]
    targets[:, : len(CELEBA)] = scores + weights * np.nan_to_num(first - scores)
    return targets
