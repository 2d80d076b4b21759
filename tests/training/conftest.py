import dataclasses

import pytest

from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.training.recipe import load_recipe
from tests.training.small_network import SMALL


@pytest.fixture
def small(monkeypatch):
    """`best`, for six steps of a network so small that they take no time."""
    monkeypatch.setitem(ARCHITECTURES, "small", SMALL)
    return dataclasses.replace(load_recipe("best"), architecture="small", epochs=3, batch=4, kept_predictors=5)
