import numpy as np
import pytest

from splitface_gui.model.calibration import logit
from splitface_gui.model.reliability import Doubt, ReliabilityRule


@pytest.mark.parametrize(
    ("name", "score", "prior", "seen", "expected"),
    [
        ("Smiling", 0.8, 0.5, True, Doubt.NONE),
        ("Smiling", 0.6, 0.5, True, Doubt.CLOSE_CALL),
        ("Smiling", 0.8, 0.5, False, Doubt.HIDDEN),
        ("Smiling", 0.95, 0.5, False, Doubt.NONE),
        ("Mustache", 0.26, 0.04, True, Doubt.CONTRARY),
        ("Attractive", 0.99, 0.5, True, Doubt.OPINION),
    ],
)
def test_the_rule(name, score, prior, seen, expected):
    rule = ReliabilityRule((name,), np.array([prior]))
    assert rule.doubts(logit(np.array([score])), np.array([seen]), np.zeros(1)) == [expected]
