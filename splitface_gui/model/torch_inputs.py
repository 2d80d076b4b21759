"""The crops of `inputs.py` in torch, so that they can be made on a GPU, exported and differentiated."""

import torch
from torch import Tensor
from torch.nn import functional

from splitface_gui.model.architectures import Architecture
from splitface_gui.model.inputs import FULL_BOX


def _crop_and_resize(images: Tensor, boxes: Tensor, side: int) -> Tensor:
    """Bilinear (N × B, 3, side, side) crops from (N, 3, H, W) images and (N, B, 4) boxes, as cv2.resize makes them."""

    def sample_positions(axis: int) -> Tensor:
        start, end = boxes[..., axis, None], boxes[..., axis + 2, None]
        centres = start + (end - start) * (torch.arange(side, device=images.device) + 0.5) / side
        # Clamping keeps the pixels outside a box from being blended in.
        return centres.clamp(start + 0.5, end - 0.5) * 2 / images.shape[3 - axis] - 1

    x, y = sample_positions(0)[:, :, None, :], sample_positions(1)[:, :, :, None]
    grid = torch.stack(torch.broadcast_tensors(x, y), dim=-1)
    crops = functional.grid_sample(images, grid.flatten(1, 2), align_corners=False)
    return crops.unflatten(2, (boxes.shape[1], side)).transpose(1, 2).flatten(0, 1)


def network_inputs(faces: Tensor, boxes: Tensor, architecture: Architecture) -> tuple[Tensor, Tensor]:
    """FULL's pixels and all 14 crops of each face, from (N, 218, 178, 3) aligned faces and their (N, 14, 4) boxes."""
    images = faces.permute(0, 3, 1, 2).float()
    left, top, right, bottom = FULL_BOX
    full = functional.interpolate(images[..., top:bottom, left:right], architecture.full_size[::-1], mode="bilinear")
    side = architecture.segment_side
    crops = functional.avg_pool2d(_crop_and_resize(images, boxes.float(), 2 * side), 2) if side else images[:0]
    return full.permute(0, 2, 3, 1), crops.permute(0, 2, 3, 1)
