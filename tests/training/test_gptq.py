import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from splitface_gui.model.int8 import MAX_WEIGHT
from splitface_gui.training.gptq import gptq_rounding


def nearest_steps(kernel):
    steps = kernel.abs().amax(dim=(1, 2, 3), keepdim=True).clamp(min=1e-30) / MAX_WEIGHT
    return (kernel / steps).round() * steps


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 1000))
def test_rounded_weights_lie_on_the_runtime_s_steps_and_err_less_than_the_nearest(seed):
    torch.manual_seed(seed)
    layer = nn.Conv2d(6, 8, 3, bias=False).requires_grad_(False)
    layer.weight[0] = 0  # a dead filter
    exact = layer.weight.clone()
    sample, other = nn.functional.interpolate(torch.rand(8, 6, 6, 6), scale_factor=5, mode="bilinear").chunk(2)
    sample[:, 0] = other[:, 0] = 0  # and a dead input
    with gptq_rounding(layer):
        layer(sample)
    stored = layer.weight.half().float()
    assert torch.allclose(nearest_steps(stored), layer.weight, rtol=1e-3, atol=1e-7)
    ours, plain = (nn.functional.conv2d(other, each - exact).norm() for each in (stored, nearest_steps(exact)))
    assert ours < plain / 2
