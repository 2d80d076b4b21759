"""The patch features of DINOv2 ViT-S/14 (Oquab and others, 2023), straight from its published weights."""

import cv2
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

GRID = (14, 17)  # patches across and down
_PATCH = 14
_WIDTH = 384
_HEADS = 6
_TAPPED = (7, 11)  # layers
FEATURES = _WIDTH * len(_TAPPED)
_MEAN = torch.tensor([123.675, 116.28, 103.53])
_DEVIATION = torch.tensor([58.395, 57.12, 57.375])


class Dinov2:
    def __init__(self) -> None:
        weights = load_file(hf_hub_download("facebook/dinov2-small", "model.safetensors"))
        places = weights["embeddings.position_embeddings"]
        square = places[:, 1:].unflatten(1, (37, 37)).permute(0, 3, 1, 2)
        self._places = functional.interpolate(square, GRID[::-1], mode="bicubic").flatten(2).mT
        self._first = weights["embeddings.cls_token"] + places[:, :1]
        self._weights = weights

    def _layer(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _block(self, x: Tensor, name: str) -> Tensor:
        y = functional.layer_norm(x, (_WIDTH,), *self._layer(f"{name}.norm1"), 1e-6)
        query, key, value = (
            functional.linear(y, *self._layer(f"{name}.attention.attention.{part}"))
            .unflatten(2, (_HEADS, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        y = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        y = functional.linear(y, *self._layer(f"{name}.attention.output.dense"))
        x = x + y * self._weights[f"{name}.layer_scale1.lambda1"]
        y = functional.layer_norm(x, (_WIDTH,), *self._layer(f"{name}.norm2"), 1e-6)
        y = functional.gelu(functional.linear(y, *self._layer(f"{name}.mlp.fc1")))
        y = functional.linear(y, *self._layer(f"{name}.mlp.fc2"))
        return x + y * self._weights[f"{name}.layer_scale2.lambda1"]

    @torch.no_grad()
    @torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())
    def __call__(self, images: list[np.ndarray]) -> Tensor:
        """(N, FEATURES, down, across), for RGB pictures of any size."""
        size = GRID[0] * _PATCH, GRID[1] * _PATCH
        pixels = (torch.tensor(np.stack([cv2.resize(image, size) for image in images])) - _MEAN) / _DEVIATION
        projection = self._layer("embeddings.patch_embeddings.projection")
        patches = functional.conv2d(pixels.permute(0, 3, 1, 2), *projection, stride=_PATCH).flatten(2).mT
        x = torch.cat([self._first.expand(len(images), 1, _WIDTH), patches + self._places], 1)
        tapped = []
        for layer in range(max(_TAPPED) + 1):
            x = self._block(x, f"encoder.layer.{layer}")
            if layer in _TAPPED:
                tapped.append(functional.layer_norm(x[:, 1:], (_WIDTH,), *self._layer("layernorm"), 1e-6))
        return torch.cat(tapped, 2).half().unflatten(1, GRID[::-1]).permute(0, 3, 1, 2)
