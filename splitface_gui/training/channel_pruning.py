"""Cutting a trained network down to a thinner one's shape, with the least change to what its layers give."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn

from splitface_gui.model.network import Network
from splitface_gui.model.resnet import Block, Stem, blocks_of, stems_of
from splitface_gui.training.gptq import measuring_hessians


@contextmanager
def _outputs_of(layers: Sequence[nn.Module]) -> Iterator[list[list[Tensor]]]:
    """For each layer, all that it gives within the block."""
    outputs: list[list[Tensor]] = [[] for _ in layers]
    with ExitStack() as hooks:
        for layer, given in zip(layers, outputs, strict=True):
            hooks.enter_context(layer.register_forward_hook(lambda _, __, output, to=given: to.append(output)))
        yield outputs


def best_channels(covariance: Tensor, worth: Tensor, count: int) -> Tensor:
    """Greedily, those from which a linear map best restores all. `worth` weighs each channel's error."""
    left = covariance.clone()
    chosen: list[int] = []
    for _ in range(count):
        variances = left.diagonal().clamp(min=1e-9)
        gains = worth @ left.square() / variances
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        left = left - left[:, best].outer(left[best]) / variances[best]
    return torch.tensor(sorted(chosen))


@torch.no_grad()
def prune_block(block: Block, width: int, inner: Tensor) -> None:
    """The second convolution reads each lost channel off the kept ones. `inner` is (samples, channels) between them."""
    first, second = block.convolutions
    covariance = inner.double().T.cov()
    kernel = nn.utils.fuse_conv_bn_eval(second.conv, second.norm).weight
    kept = best_channels(covariance, kernel.double().square().sum(dim=(0, 2, 3)), width)
    restoring = (covariance[:, kept] @ covariance[kept][:, kept].pinverse()).float()
    firsts = {name: value[kept] if value.dim() else value for name, value in first.state_dict().items()}
    seconds = second.state_dict()
    seconds["conv.weight"] = torch.einsum("oihw,ik->okhw", second.conv.weight, restoring)
    mean = inner.mean(dim=0)
    seconds["norm.running_mean"] -= second.conv.weight.sum(dim=(2, 3)) @ (mean - restoring @ mean[kept])
    block.resize(width)
    for layer, state in zip(block.convolutions, (firsts, seconds), strict=True):
        layer.load_state_dict(state)


@torch.no_grad()
def shrink_stem(stem: Stem, side: int, moments: Tensor) -> None:
    """The kernel loses its first rows and columns, and reads them off the rest. `moments` are its patches'."""
    state = stem.first.state_dict()
    kernel = state["conv.weight"]
    kept = torch.arange(len(moments)).view(kernel.shape[1:])[:, -side:, -side:].flatten()
    moments = moments.double() + torch.eye(len(moments)) * 1e-5 * moments.diagonal().mean()
    fitted = kernel.flatten(1).double() @ moments[:, kept] @ moments[kept][:, kept].inverse()
    stem.resize(side)
    stem.first.load_state_dict(state | {"conv.weight": fitted.reshape(-1, 3, side, side)})


def prune_channels(network: Network, shape: Network, read_faces: Callable[[], object]) -> None:
    """Afterwards the network's weights fit `shape`. `read_faces` runs a sample through it."""
    stems, blocks = stems_of(network), blocks_of(network)
    with (
        measuring_hessians([stem.first.conv for stem in stems]) as moments,
        _outputs_of([block.convolutions[0] for block in blocks]) as inners,
    ):
        read_faces()
    for stem, smaller in zip(stems, stems_of(shape), strict=True):
        if (side := smaller.first.conv.kernel_size[0]) < stem.first.conv.kernel_size[0]:
            shrink_stem(stem, side, moments[stem.first.conv])
    for block, thinner, inner in zip(blocks, blocks_of(shape), inners, strict=True):
        if thinner.width < block.width:
            prune_block(block, thinner.width, torch.cat(inner).permute(0, 2, 3, 1).flatten(0, 2))
