import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.training.muon import Muon, orthogonalize

SIDES, SEEDS = st.integers(2, 12), st.integers(0, 1000)


@given(SIDES, SIDES, SEEDS, st.floats(-8, 8))
def test_a_step_keeps_its_directions_and_loses_their_strengths(rows, columns, seed, exponent):
    matrix = torch.randn(rows, columns, generator=torch.Generator().manual_seed(seed))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    step = left * torch.linspace(1, 0.2, len(right)) @ right * 10**exponent
    assert torch.allclose(orthogonalize(step), left @ right / len(right) ** 0.5, atol=2e-3)


@given(SIDES, SIDES, SEEDS, st.floats(-3, 3), st.sampled_from([torch.channels_last, torch.contiguous_format]))
def test_weights_of_any_size_turn_downhill_by_the_angle(outputs, inputs, seed, exponent, layout):
    start, slope = torch.randn(2, outputs, inputs, 3, 3, generator=torch.Generator().manual_seed(seed))
    start = start * 10**exponent
    kernel = torch.nn.Parameter(start.clone(memory_format=layout))
    (kernel * slope).sum().backward()
    Muon([kernel], 0.02).step()
    change = kernel.detach() - start
    assert float(kernel.detach().norm() / start.norm()) == pytest.approx(1, abs=1e-5)
    assert 0.015 < change.norm() / start.norm() < 0.0205 and (change * slope).sum() < 0


def test_weights_with_no_gradient_or_a_zero_one_stay():
    unused, flat = (torch.nn.Parameter(torch.ones(2, 2, 1, 1)) for _ in range(2))
    flat.grad = torch.zeros_like(flat)
    Muon([unused, flat], 0.02).step()
    assert (unused == 1).all() and (flat == 1).all()
