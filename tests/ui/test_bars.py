import numpy as np

from splitface_gui.ui.explore.bars import accuracy_text


def test_an_accuracy_is_never_rounded_up_to_perfect():
    assert accuracy_text(*np.float32([0.996, 0.928])) == "99 / 93"
