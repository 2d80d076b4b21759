import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.comparison import head_fraction
from splitface_gui.analysis.experiments import box_mask
from splitface_gui.analysis.sweep import SIDES, sliding_box, sweep


@given(st.sampled_from(SIDES), st.floats(0, 1))
def test_a_curtain_hides_its_share_of_the_head(side, fraction):
    assert head_fraction(box_mask(sliding_box(side, fraction))) == pytest.approx(fraction, abs=0.01)


def test_a_sweep_starts_at_the_whole_face_and_outlasts_the_ordinary_network(analyzer, portrait):
    face = analyzer.read(portrait).faces[0].evidence
    ours, rival = (
        sweep(AttributeClassifier(name, "cpu"), face.detected, "weighted", "bottom") for name in ("live", "ordinary")
    )
    assert ours.scores[0] == pytest.approx(face.scores, abs=1e-4)
    kept = [((each.scores >= 0.5) == (each.scores[0] >= 0.5))[:15].mean() for each in (ours, rival)]
    assert kept[0] > kept[1]
