from dataclasses import replace

import numpy as np
import pytest

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.comparison import Comparison
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.model.reliability import Doubt


@pytest.fixture(scope="module")
def scoring(analyzer, portrait):
    face = analyzer.read(portrait).faces[0].evidence
    return lambda score: replace(face, scores=np.full(40, score), doubts=np.full(40, Doubt(abs(score - 0.5) < 0.2)))


@pytest.mark.parametrize(
    ("was", "now", "flips"), [(0.45, 0.54, 0), (0.9, 0.6, 0), (0.9, 0.4, 0), (0.9, 0.2, 1), (0.1, 0.95, 1)]
)
def test_a_flip_is_from_clear_to_clear_and_both_networks_are_judged_alike(scoring, was, now, flips):
    scores = Comparison(["Smiling"], scoring(now), scoring(was), scoring(now), scoring(was))
    assert scores.flips == (flips, flips) and scores.headline.endswith(f"and SplitFace {flips}.")
    lost = int(was == 0.9 and not flips)
    assert scores.footnote.endswith(f"ordinary {lost}, SplitFace {lost}.")


def test_in_a_hurry_resting_segments_keep_their_votes(analyzer, portrait):
    sequence, classifier, readings = FrameSequence(FacePipeline()), AttributeClassifier("live", "cpu"), []
    for time in (0, 0.03, 0.06):
        sequence.detect(portrait, time)
        readings.append(sequence.smoothed(classifier, sequence.masked()[0], "weighted", hurry=True))
    first, *_, last = (reading.attributes["Smiling"] for reading in readings)
    assert last.predictors == pytest.approx(first.predictors, abs=0.1) and readings[-1].heatmap("Smiling").any()


def test_the_picture_s_edge_is_blamed_for_lost_face_but_not_for_lost_hair(analyzer, portrait):
    def told(image, mask=None):
        face = analyzer.read(image, mask).faces[0].evidence
        view = AttributeView(face, "Smiling")
        return Comparison(["Smiling"], face).headline, view.loss_of(view.voters["L12"])

    headline, loss = told(portrait[:, 226:])
    assert "of the head out of view" in headline and loss == "outside the picture"
    hairless = portrait[70:]
    assert told(hairless)[0].startswith("With nothing hidden")
    mask = np.zeros(hairless.shape[:2], bool)
    mask[60:110, 180:270] = True
    assert told(hairless, mask)[1].endswith("% painted")
