"""A model as one torch module, from aligned faces to scores, and that module as an ONNX file."""

import io
import json
import warnings
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import weighted_logit
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.model.torch_inputs import network_inputs
from splitface_gui.model.weights import load_network
from splitface_gui.zoo.models import ModelFolder


class WholeModel(nn.Module):
    """The crops, the 16 predictors and the `weighted` committee, in 32-bit floats."""

    weights: Tensor
    gains: Tensor
    offsets: Tensor

    def __init__(self, folder: ModelFolder) -> None:
        super().__init__()
        self.attributes = folder.attributes
        self.network = load_network(folder)
        self._architecture = architecture_of(folder)
        calibration = Calibration.of(folder)
        buffers = {
            "weights": calibration.kept * calibration.weights,
            "gains": calibration.gains,
            "offsets": calibration.offsets,
        }
        for name, values in buffers.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32))
        self.eval()

    def forward(self, faces: Tensor, boxes: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        """It takes `FaceReading.inputs`: (N, 218, 178, 3) pixels from 0 to 255, (N, 14, 4) boxes and (N, 14) flags.

        It returns the (N, attributes) scores and the (N, 16, attributes) logits, which are zero for a dropped segment.
        """
        logits = self.network(*network_inputs(faces, boxes, self._architecture), visible)
        return weighted_logit(logits, visible, self.weights, self.gains, self.offsets).sigmoid(), logits


def as_onnx(model: WholeModel, inputs: Mapping[str, np.ndarray]) -> bytes:
    """Export the model for one face at a time. `inputs` are any face's, and serve to trace it."""
    file = io.BytesIO()
    with warnings.catch_warnings():  # torch warns of each fixed shape, and that this exporter is deprecated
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
    # The exporter drops the inputs that a model ignores. Put them back, so that one script can run every model.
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
