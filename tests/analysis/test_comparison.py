from dataclasses import replace

import numpy as np
import pytest

from splitface_gui import Analyzer
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.comparison import Comparison
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.choices import COMMITTEES
from splitface_gui.drawing.vote_rows import vote_rows
from splitface_gui.model.calibration import sigmoid
from splitface_gui.model.reliability import Doubt
from splitface_gui.ui.explore.tools.sweep_plot import first_change
from splitface_gui.zoo.models import open_model


@pytest.fixture(scope="module")
def face(analyzer, portrait):
    return analyzer.read(portrait).faces[0].evidence


def scoring(face, usual, **named):
    scores = np.array([named.get(name, usual) for name in face.attributes])
    return replace(face, scores=scores, doubts=np.where(abs(scores - 0.5) < 0.2, Doubt.CLOSE_CALL, Doubt.NONE))


@pytest.mark.parametrize(
    ("was", "now", "outcome"),
    [
        (0.45, 0.9, None),
        (0.9, 0.8, "kept"),
        (0.9, 0.6, "lost"),
        (0.9, 0.4, "lost"),
        (0.9, 0.2, "flipped"),
        (0.1, 0.95, "flipped"),
    ],
)
def test_silence_counts_against_a_network_and_both_are_judged_alike(face, was, now, outcome):
    rival = replace(face, model=open_model("ordinary"))
    comparison = Comparison(["Smiling"], *(scoring(each, score) for each in (face, rival) for score in (now, was)))
    expected = {outcome: 1} if outcome else {}
    assert comparison.scores == {"SplitFace": expected, "Ordinary network": expected}
    assert f"SplitFace kept {int(outcome == 'kept')} of its {len(expected)} answer" in comparison.headline
    sweep = first_change(np.array([was, now]), abs(np.array([was, now]) - 0.5) >= 0.2)
    words = {None: "can't tell from", "kept": "keeps", "lost": "can't tell at", "flipped": "flips at"}
    assert sweep.startswith(words[outcome])


@pytest.mark.parametrize(
    ("scores", "said"),
    [
        ({}, ["Hair colour: no", "Facial hair: no"]),
        ({"Blond_Hair": 0.9, "No_Beard": 0.1, "Goatee": 0.8}, ["Blond hair: yes", "Beard, goatee: yes"]),
        ({"Brown_Hair": 0.4, "No_Beard": 0.6}, ["Hair colour: can't tell", "Facial hair: can't tell"]),
    ],
)
def test_hair_colour_is_one_row_and_so_is_facial_hair(face, scores, said):
    names = ["Black_Hair", "Blond_Hair", "Brown_Hair", "No_Beard", "Goatee"]
    rows = Comparison(names, scoring(face, 0.05, **{"No_Beard": 0.95} | scores)).rows
    assert [f"{row.ours.now.label}: {row.ours.now.verdict}" for row in rows] == said


@pytest.mark.parametrize("committee", COMMITTEES)
def test_the_pieces_of_every_vote_add_up_to_its_score(portrait, committee):
    mask = np.zeros(portrait.shape[:2], bool)
    mask[135:175, 180:270] = True
    face = Analyzer(device="cpu", committee=committee).read(portrait, mask).faces[0].evidence
    for name in face.attributes:
        view = AttributeView.for_people(face, name)
        assert sigmoid(np.array(sum(view.pieces.values()))) == pytest.approx(view.score, abs=1e-3)
        assert {piece.name for row in vote_rows(view)[:-1] for piece in row.pieces if piece.counts} == {*view.pieces}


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
        return Comparison(["Smiling"], face).hidden_fraction, view.why_dropped(view.voters["L12"])

    hidden, cause = told(portrait[:, 226:])
    assert hidden > 0.3 and cause == "out of frame"
    hairless = portrait[70:]
    assert told(hairless)[0] == 0
    mask = np.zeros(hairless.shape[:2], bool)
    mask[60:110, 180:270] = True
    assert told(hairless, mask)[1] == "painted"
