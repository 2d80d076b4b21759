"""Channel pruning by least-squares reconstruction, which changes each layer's output as little as it can."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from splitface_gui.model.layers import forward_hooks
from splitface_gui.model.network import Network
from splitface_gui.model.resnet import Block, Stem, blocks_of, stems_of
from splitface_gui.training.gptq import measuring_hessians


def best_channels(covariance: Tensor, importance: Tensor, count: int) -> Tensor:
    """Greedily choose the channels from which a linear map best reconstructs all of them, weighted by `importance`."""
    left = covariance.clone()
    chosen: list[int] = []
    for _ in range(count):
        variances = left.diagonal().clamp(min=1e-9)
        gains = importance @ left.square() / variances
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        left = left - left[:, best].outer(left[best]) / variances[best]
    return torch.tensor(sorted(chosen))


@torch.no_grad()
def prune_block(block: Block, width: int, inner: Tensor) -> None:
    """Keep `width` of the channels between a block's convolutions, given (samples, channels) of them in `inner`.

    The removed channels are regressed on the kept ones, and that regression is folded into the second convolution.
    """
    first, second = block.convolutions
    covariance = inner.double().T.cov()
    kernel = nn.utils.fuse_conv_bn_eval(second.conv, second.norm).weight
    kept = best_channels(covariance, kernel.double().square().sum(dim=(0, 2, 3)), width)
    regression = (covariance[:, kept] @ covariance[kept][:, kept].pinverse()).float()
    firsts = {name: value[kept] if value.dim() else value for name, value in first.state_dict().items()}
    seconds = second.state_dict()
    seconds["conv.weight"] = torch.einsum("oihw,ik->okhw", second.conv.weight, regression)
    mean = inner.mean(dim=0)
    seconds["norm.running_mean"] -= second.conv.weight.sum(dim=(2, 3)) @ (mean - regression @ mean[kept])
    block.resize(width)
    for layer, state in zip(block.convolutions, (firsts, seconds), strict=True):
        layer.load_state_dict(state)


@torch.no_grad()
def shrink_stem(stem: Stem, side: int, hessian: Tensor) -> None:
    """Drop the kernel's first rows and columns, and refit the rest by least squares to give the same output."""
    state = stem.first.state_dict()
    kernel = state["conv.weight"]
    kept = torch.arange(len(hessian)).view(kernel.shape[1:])[:, -side:, -side:].flatten()
    hessian = hessian.double() + torch.eye(len(hessian)) * 1e-5 * hessian.diagonal().mean()
    fitted = kernel.flatten(1).double() @ hessian[:, kept] @ hessian[kept][:, kept].inverse()
    stem.resize(side)
    stem.first.load_state_dict(state | {"conv.weight": fitted.reshape(-1, 3, side, side)})


def prune_channels(network: Network, shape: Network, read_faces: Callable[[], object]) -> None:
    """Prune the network until it has the layers of `shape`. `read_faces` must run some faces through it."""
    stems, blocks = stems_of(network), blocks_of(network)
    inners: dict[nn.Module, list[Tensor]] = {block.convolutions[0]: [] for block in blocks}
    with (
        measuring_hessians([stem.first.conv for stem in stems]) as hessians,
        forward_hooks(inners, lambda layer, _, output: inners[layer].append(output)),
    ):
        read_faces()
    for stem, smaller in zip(stems, stems_of(shape), strict=True):
        if (side := smaller.first.conv.kernel_size[0]) < stem.first.conv.kernel_size[0]:
            shrink_stem(stem, side, hessians[stem.first.conv])
    for block, thinner, inner in zip(blocks, blocks_of(shape), inners.values(), strict=True):
        if thinner.width < block.width:
            prune_block(block, thinner.width, torch.cat(inner).permute(0, 2, 3, 1).flatten(0, 2))
