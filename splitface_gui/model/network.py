"""The forward pass that all the architectures share, in training, on a GPU and in an export.

There are up to 16 predictors. FULL and the 14 segments each end in average pooling and one linear layer, which makes
their class activation maps exact. GP, the global predictor, fuses their features.
"""

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.layers import normalised


class Branch(NamedTuple):
    """The output of FULL or of a segment's predictor, for a batch."""

    features: Tensor  # (N, channels, height, width), for GP
    maps: Tensor  # (N, attributes, height, width): SPLITFACE eq. 15
    logits: Tensor  # (N, attributes): each map's mean plus a bias


class Outputs(NamedTuple):
    """The output of all the predictors, for a batch. It is zero for the segments that are not visible."""

    logits: Tensor  # (N, 16, attributes)
    full_maps: Tensor  # (N, attributes, height, width)
    segment_maps: Tensor  # (N, 14, attributes, height, width)


class SegmentLinear(nn.Module):
    """A 1×1 convolution for each segment.

    If `shared`, a segment's weight is a common matrix plus its own, so it also learns from the others' examples.
    """

    def __init__(self, inputs: int, outputs: int, shared: bool = True) -> None:
        super().__init__()
        self.common = nn.Linear(inputs, outputs) if shared else None
        bound = 0 if shared else inputs**-0.5
        self.weight = nn.Parameter(torch.empty(len(SEGMENTS), outputs, inputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(len(SEGMENTS), outputs))

    def weights(self) -> tuple[Tensor, Tensor]:
        if self.common is None:
            return self.weight, self.bias
        return self.common.weight + self.weight, self.common.bias + self.bias


class Network(nn.Module):
    """SPLITFACE eq. 2 to 4. Subclasses supply the layers."""

    full_trunk: nn.Module
    full_head: nn.Linear
    segment_trunks: nn.ModuleList  # one for all segments, or one for each
    segment_neck: SegmentLinear | None
    segment_head: SegmentLinear
    fusion_trunk: nn.Module | None  # reads the segments' stacked features; if it is None, GP takes their mean
    fusion_head: nn.Sequential

    def forward(self, full_pixels: Tensor, crops: Tensor, visible: Tensor) -> Tensor:
        """The (N, 16, attributes) logits of `outputs`."""
        return self.outputs(self.full(full_pixels), crops, visible).logits

    def outputs(self, full: Branch, crops: Tensor, visible: Tensor) -> Outputs:
        """Run the segments and GP, given FULL's output and (N, 14) flags.

        `crops` holds either all 14 of each face, which keeps the shapes static, or only the visible ones, which is
        cheaper to train on.
        """
        if len(crops) == visible.numel():
            parts = [part.unflatten(0, visible.shape) for part in self.segments(crops)]
        else:
            # With nothing visible, one blank crop still gives the outputs their shapes.
            which = visible.nonzero()[:, 1] if len(crops) else visible.new_zeros(1, dtype=torch.long)
            branch = self.segments(crops if len(crops) else crops.new_zeros(1, *crops.shape[1:]), which)
            parts = [part.new_zeros(*visible.shape, *part.shape[1:]) for part in branch]
            for dense, part in zip(parts, branch, strict=True):
                dense[visible] = part[: len(crops)]
        features, maps, logits = parts
        fused = self.fuse(full.features, features, visible)
        logits = torch.cat([full.logits[:, None], fused[:, None], logits * visible[:, :, None]], dim=1)
        return Outputs(logits, full.maps, maps * visible[:, :, None, None, None])

    def full(self, pixels: Tensor) -> Branch:
        return self.full_branch(self.full_trunk(normalised(pixels)))

    def full_branch(self, features: Tensor) -> Branch:
        maps = torch.einsum("kc,nchw->nkhw", self.full_head.weight, features)
        return Branch(features, maps, maps.float().mean(dim=(2, 3)) + self.full_head.bias)

    def segments(self, pixels: Tensor, which: Tensor | None = None) -> Branch:
        """`which` holds each crop's index in SEGMENTS. Without it, the crops are all 14 of each face in turn."""
        features = self._segment_trunk(normalised(pixels), which)
        if which is None:
            which = torch.arange(len(pixels), device=pixels.device) % len(SEGMENTS)
        return self.segment_branch(features, which)

    def segment_branch(self, features: Tensor, which: Tensor) -> Branch:
        if self.segment_neck is not None:
            weight, bias = self.segment_neck.weights()
            features = torch.einsum("nkc,nchw->nkhw", weight[which], features)
            features = (features + bias[which, :, None, None]).relu()
        weight, bias = self.segment_head.weights()
        maps = torch.einsum("nkc,nchw->nkhw", weight[which], features)
        return Branch(features, maps, maps.float().mean(dim=(2, 3)) + bias[which])

    def _segment_trunk(self, crops: Tensor, which: Tensor | None) -> Tensor:
        if len(self.segment_trunks) == 1:
            return self.segment_trunks[0](crops)
        if which is None:
            parts = [trunk(crops[index :: len(SEGMENTS)]) for index, trunk in enumerate(self.segment_trunks)]
            return torch.stack(parts, dim=1).flatten(0, 1)
        parts = [self.segment_trunks[index](crops[which == index]) for index in which.unique().tolist()]
        return torch.cat(parts)[which.argsort(stable=True).argsort()]

    def fuse(self, full: Tensor, segments: Tensor, visible: Tensor) -> Tensor:
        """GP's logits. `segments` is (N, 14, channels, height, width); those not `visible` count as zero."""
        segments = segments * visible[:, :, None, None, None]
        if self.fusion_trunk is None:
            local = segments.mean(dim=(3, 4)).sum(dim=1) / visible.sum(dim=1, keepdim=True).clamp(min=1)
        else:
            local = self.fusion_trunk(segments.flatten(1, 2)).mean(dim=(2, 3))
        return self.fusion_head(torch.cat([full.mean(dim=(2, 3)), local], dim=1)).float()

    def output_biases(self) -> list[Tensor]:
        return [self.full_head.bias, self.segment_head.bias, cast(Tensor, self.fusion_head[-1].bias)]

    def early_layers(self) -> list[nn.Module]:
        """Pretrained layers that a recipe may freeze. They cost the most to train, and change the least."""
        return []


def fusion_head(inputs: int, attributes: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, 256), nn.ReLU(), nn.Dropout(0.2), nn.Linear(256, attributes))
