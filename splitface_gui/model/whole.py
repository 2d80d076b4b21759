"""A model as one torch module, from aligned faces to scores, and that module as an ONNX file."""

import io
import json
import warnings
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.inputs import FIRST_SEGMENT, FULL_BOX, PREDICTORS
from splitface_gui.model.torch_runtime import cut
from splitface_gui.model.weights import load_network
from splitface_gui.zoo.models import ModelFolder


def active_predictors(visible: Tensor) -> Tensor:
    """(N, 16, 1): one for FULL, GP and each visible segment, and zero for the rest."""
    return functional.pad(visible.float(), (FIRST_SEGMENT, 0), value=1)[:, :, None]


def weighted_odds(logits: Tensor, visible: Tensor, says: Tensor, gains: Tensor, offsets: Tensor) -> Tensor:
    """The log odds of the `weighted` committee. `says` are its weights, and zero where an output was pruned."""
    says = says * active_predictors(visible)
    return gains * (says * logits).sum(dim=1) / says.sum(dim=1) + offsets


class WholeModel(nn.Module):
    """The crops, the 16 predictors and the `weighted` committee, in 32-bit floats."""

    full_box: Tensor
    says: Tensor
    gains: Tensor
    offsets: Tensor

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__()
        self.attributes = folder.attributes
        self.network = load_network(folder)
        self._architecture = architecture_of(folder)
        calibration = Calibration.of(folder)
        buffers = {
            "full_box": np.array(FULL_BOX),
            "says": calibration.kept * calibration.weights,
            "gains": calibration.gains,
            "offsets": calibration.offsets,
        }
        for name, values in buffers.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32))
        self.eval()

    def forward(self, faces: Tensor, boxes: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        """From (N, 218, 178, 3) pixels from 0 to 255, (N, 14, 4) boxes and (N, 14) flags: a face's `inputs`.

        It returns the (N, attributes) scores and the (N, 16, attributes) logits, which are zero for a dropped segment.
        """
        count = len(faces)
        planes = faces.permute(0, 3, 1, 2).float()
        whole = cut(planes, self.full_box.expand(count, 1, 4), self._architecture.full_size)
        full = self.network.full(whole.permute(0, 2, 3, 1))
        if side := self._architecture.segment_side:
            crops = functional.avg_pool2d(cut(planes, boxes.float(), (2 * side, 2 * side)), 2)
            segments = self.network.segments(crops.permute(0, 2, 3, 1))
            features = segments.features.unflatten(0, (count, len(SEGMENTS)))
            fused = self.network.fuse(full.features, features, visible.float())
            rest = [fused[:, None], segments.logits.unflatten(0, (count, len(SEGMENTS)))]
        else:
            rest = [full.logits.new_zeros(count, len(PREDICTORS) - 1, len(self.attributes))]
        logits = torch.cat([full.logits[:, None], *rest], dim=1) * active_predictors(visible)
        return weighted_odds(logits, visible, self.says, self.gains, self.offsets).sigmoid(), logits


def as_onnx(model: WholeModel, inputs: Mapping[str, np.ndarray]) -> bytes:
    """For one face at a time. `inputs` are those of any face, by name."""
    file = io.BytesIO()
    with warnings.catch_warnings():  # of each fixed shape, and of a newer exporter that needs another package
        warnings.simplefilter("ignore")
        torch.onnx.export(
            model,
            tuple(map(torch.from_numpy, inputs.values())),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=["scores", "logits"],
            opset_version=17,
            dynamo=False,
        )
    graph = onnx.load_from_string(file.getvalue())
    # The exporter leaves out what a model ignores, but one script should fit every model.
    taken = {each.name for each in graph.graph.input}
    graph.graph.input.extend(
        onnx.helper.make_tensor_value_info(name, onnx.helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)
        for name, array in inputs.items()
        if name not in taken
    )
    onnx.helper.set_model_props(
        graph, {"attributes": json.dumps(model.attributes), "predictors": json.dumps(PREDICTORS)}
    )
    return graph.SerializeToString()
