import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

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


HAIR = ("Black_Hair", "Blond_Hair", "Brown_Hair", "Gray_Hair", "Bald")


@pytest.mark.parametrize(("bald", "left_open"), [(-5, ["Brown_Hair"]), (5, [])])
def test_the_likeliest_hair_colour_is_left_open_unless_the_head_is_bald(bald, left_open):
    odds = np.array([-4, -6, -3, -7, bald])
    doubts = ReliabilityRule(HAIR, np.full(5, 0.2)).doubts(odds, np.ones(5, bool), np.zeros(5))
    assert [name for name, doubt in zip(HAIR, doubts, strict=True) if doubt] == left_open


@given(st.floats(-9, 9), st.floats(0.01, 0.99), st.floats(0, 5), st.booleans())
def test_hiding_a_part_or_adding_a_trouble_never_makes_an_answer_reliable(odds, prior, margin, seen):
    rule = ReliabilityRule(("Smiling",), np.array([prior]))
    clear = rule.doubts(np.array([odds]), np.array([True]), np.zeros(1))
    worse = rule.doubts(np.array([odds]), np.array([seen]), np.array([margin]))
    assert worse != Doubt.NONE or clear == Doubt.NONE
