"""Ridge regression on the few blocks where the two classes differ most. Muting the rest is what finds a small mark."""

from collections.abc import Sequence

import numpy as np

from splitface_gui.training.linear_probe import Linear, ridge

# Both were tuned on marks drawn on CelebA's training and validation photos.
_PENALTY = 0.2
_MIN_SEPARATION = 0.14  # as a fraction of the best block's


def sample_weights(labels: np.ndarray, takes: np.ndarray) -> np.ndarray:
    """Weights that sum to 1 in each class. A recording of n frames counts as sqrt(n) photos."""
    _, take_of, sizes = np.unique(np.stack([labels, takes]), axis=1, return_inverse=True, return_counts=True)
    weights = sizes[take_of.ravel()] ** -0.5
    return (weights / np.where(labels, weights[labels].sum(), weights[~labels].sum())).astype(np.float32)


def separations(blocks: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each block, the squared distance between the class means, less what sampling noise alone would give."""
    classes = np.stack([weights * labels, weights * ~labels])
    means = np.tensordot(classes, blocks, 1)
    variances = classes @ np.vecdot(blocks, blocks) - np.vecdot(means, means)
    noise = np.square(classes).sum(axis=1).clip(max=0.5)  # 1 / n, for the effective number of examples n
    return (np.square(means[0] - means[1]).sum(axis=1) - (noise / (1 - noise)) @ variances).clip(0)


def block_ridge(parts: Sequence[np.ndarray], labels: np.ndarray, takes: np.ndarray) -> Linear:
    """Fit to whitened (examples, blocks, channels) parts. The result reads them flattened and joined."""
    weights = sample_weights(labels, takes) if 0 < labels.sum() < len(labels) else np.zeros(len(labels))
    scales = np.concatenate([separations(part, labels, weights).repeat(part.shape[2]) for part in parts])
    scales /= max(scales.max(), 1e-9)
    kept = scales > _MIN_SEPARATION
    if not kept.any():
        return Linear(scales, 0)
    design = flattened(parts)[:, kept] * scales[kept]
    line = ridge(design, np.where(labels, 1.0, -1.0), weights, _PENALTY)
    scales[kept] *= line.weights
    return Linear(scales * kept, line.bias)


def flattened(parts: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([part.reshape(len(part), -1) for part in parts], axis=1)
