"""Which models a taught attribute fits. Its heads read only early layers, so it fits any model that has the same."""

import hashlib
import re
from contextlib import suppress

import numpy as np
from safetensors.numpy import load

from splitface_gui.errors import SplitFaceError
from splitface_gui.model.architectures import architecture_of
from splitface_gui.zoo.models import THINNED_FROM, ModelFolder, model_paths, open_model
from splitface_gui.zoo.taught import TaughtRecord

_TRUNKS = r"full_trunk\.(\d+)", r"segment_trunks\.\d+\.(\d+)"  # each captures a layer's index in its trunk
# A file of format 1 names only the SHA-256 of a whole weights file. These are the layers of the released weights:
# `live`, `ordinary`, and the teacher that `live` was distilled from.
_RELEASED = {
    "ece860de2e57a4c049162ca831620fa461dc4d179d19d36aef4882b6e0b3453f": ("346dfd001ba1bcc5", "94ee962d69136f2e"),
    "4ed5e671c3d983743131465da55ad9ecab54ced13ff2b3573ac663e9f6fc3990": ("bd9da7901f920fce",),
    "3fb133efcd2a24a1a09bc1fe9c9dc425697498f582a2ed5bceb745ae681630b9": ("346dfd001ba1bcc5",),
}
_cache: dict[tuple[str, str], tuple[str, ...]] = {}


def layer_digests(model: ModelFolder) -> tuple[str, ...]:
    """A digest of FULL's weights and int8 ranges up to its detail layer, and one of the segments' if it has any."""
    key = model.sha256, repr(model.activation_ranges)
    if key not in _cache:
        detail_layers = architecture_of(model).detail_layers
        arrays = {name: array for name, array in load(model.weights()).items() if array.dtype.kind == "f"}
        arrays |= {name: np.array(each) for name, each in model.activation_ranges.items()}
        digests = []
        for trunk, last in zip(_TRUNKS, detail_layers, strict=True):
            if names := sorted(name for name in arrays if (match := re.match(trunk, name)) and int(match[1]) <= last):
                content = b"".join(arrays[name].astype("<f4").tobytes() for name in names)
                digests.append(hashlib.sha256(content).hexdigest()[:16])
        _cache[key] = tuple(digests)
    return _cache[key]


def _installed_models() -> list[ModelFolder]:
    models = []
    for path in model_paths():
        with suppress(SplitFaceError):
            models.append(open_model(path))
    return models


def _layers_read(record: TaughtRecord) -> tuple[str, ...]:
    if known := record.layers or _RELEASED.get(record.sha256):
        return known
    return next((layer_digests(model) for model in _installed_models() if model.sha256 == record.sha256), ())


def fits_whole(record: TaughtRecord, model: ModelFolder) -> bool:
    """Whether the model has the layers that all of the attribute's heads read."""
    return record.sha256 == model.sha256 or _layers_read(record) == layer_digests(model)


def fits(record: TaughtRecord, model: ModelFolder) -> bool:
    """Whether at least FULL's head fits. A distilled model's FULL imitates its teacher's detail layer, so it does."""
    if record.sha256 in (model.sha256, model.training.get(THINNED_FROM)):
        return True
    return _layers_read(record)[:1] == layer_digests(model)[:1]


def model_for(record: TaughtRecord) -> ModelFolder | None:
    """An installed model that the attribute fits, by preference the one that it was taught with."""
    for model in sorted(_installed_models(), key=lambda model: model.name != record.model):
        with suppress(SplitFaceError):  # an occlusion sensor, or damaged weights
            if fits(record, model):
                return model
    return None
