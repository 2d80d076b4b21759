import pickle

import cv2
import numpy as np
import pytest

from splitface_gui import Analyzer
from splitface_gui.analysis.attributes import in_groups
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.experiments import Experiment, box_mask
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.view import AttributeView
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.choices import COMMITTEES
from splitface_gui.model.inputs import FIRST_SEGMENT
from tests.teaching.marked import CHEEK, dot, folder_of, photo, surgical_mask


@pytest.fixture
def knowing(taught):
    return Analyzer(device="cpu", taught=["Dot"])


def disc(place, radius):
    return cv2.circle(np.zeros((218, 178), np.uint8), place, radius, 1, -1)


@pytest.mark.parametrize("committee", COMMITTEES)
@pytest.mark.shipped_weights
def test_every_committee_reads_it_and_the_forty_do_not_move(taught, committee):
    plain = Analyzer(device="cpu", committee=committee)
    knowing = Analyzer(device="cpu", committee=committee, taught="Dot")
    for image, present in (photo(50, dot), True), (photo(51), False):
        answers = dict(knowing.read(image).faces[0].attributes)
        answer = answers.pop("Dot")
        assert (answer.present, answer.reliable, answer.seen) == (present, True, True)
        assert answers == plain.read(image).faces[0].attributes


def test_it_comes_first_and_its_voters_hold_the_mark(knowing):
    face = pickle.loads(pickle.dumps(knowing.read(photo(50, dot)).faces[0]))
    assert in_groups(face.evidence.records.values())[0].name == "Dot"
    assert face.evidence.records["Dot"].group == "Taught"
    voters = set(face.attributes["Dot"].predictors)
    assert "FULL" in voters
    assert len(voters) > 2
    assert not voters & {"R12", "UR12", "GP"}


@pytest.mark.parametrize(("kind", "reach"), [("detail", 6), ("cam", 15)])
def test_the_map_peaks_on_the_mark(knowing, kind, reach):
    heat = knowing.read(photo(52, dot)).faces[0].heatmap("Dot", kind)
    assert np.abs(np.subtract(cv2.minMaxLoc(heat)[3], CHEEK)).max() <= reach


@pytest.mark.parametrize("draw", [dot, None])
@pytest.mark.shipped_weights
def test_paint_on_its_place_is_cant_tell_and_paint_elsewhere_is_nothing(knowing, draw):
    view = AttributeView(knowing.read(photo(53, draw), disc(CHEEK, 18)).faces[0].evidence, "Dot")
    assert (view.seen, view.verdict) == (False, "can't tell")
    assert "place" in view.reason
    elsewhere = knowing.read(photo(53, draw), disc((112, 105), 20)).faces[0].attributes["Dot"]
    assert (elsewhere.present, elsewhere.seen, elsewhere.reliable) == (bool(draw), True, True)


def test_a_segments_vote_depends_only_on_its_box(knowing):
    classifier = AttributeClassifier("live", "cpu", ["Dot"])
    before = knowing.read(photo(50, dot)).faces[0].evidence
    row = max(classifier.taught[0].heads)
    left, top, right, bottom = before.detected.boxes[row - FIRST_SEGMENT]
    outside = np.ones((218, 178), bool)
    outside[top:bottom, left:right] = False
    after = classifier.answer([masked_face(before.detected, outside)], "weighted").faces[0].evidence
    assert after.prediction.logits[row, -1] == before.prediction.logits[row, -1] > 0


def test_a_runtime_that_keeps_no_activations_gives_the_same_answer(knowing, monkeypatch):
    expected = knowing.read(photo(50, dot)).faces[0]
    classifier = AttributeClassifier("live", "cpu", ["Dot"])

    class LikeAGpu:
        def predict(self, *arguments, cpu=classifier.runtime):
            return [each._replace(activations=None) for each in cpu.predict(*arguments)]

    monkeypatch.setattr(classifier, "runtime", LikeAGpu())
    (face,) = classifier.answer([masked_face(expected.evidence.detected, None)], "weighted").faces
    assert face.attributes["Dot"] == expected.attributes["Dot"]


def test_resting_segments_keep_their_votes_and_maps(taught):
    classifier = AttributeClassifier("live", "cpu", ["Dot"])
    sequence = FrameSequence(FacePipeline())
    sequence.detect(photo(50, dot))
    first = classifier.answer(sequence.masked(), "weighted").faces[0]
    rested = classifier.answer(sequence.masked(), "weighted", None, {first.id: first.evidence}, 0.5, np.ones(14, bool))
    assert rested.faces[0].attributes["Dot"] == first.attributes["Dot"]
    for voter in first.attributes["Dot"].predictors:
        assert rested.faces[0].heatmap("Dot", predictor=voter).max() > 0


def test_experiments_and_sweeps_cover_it(knowing):
    face = knowing.read(photo(50, dot)).faces[0]
    experiment = Experiment(AttributeClassifier("live", "cpu", ["Dot"]), face.evidence, 46)
    assert experiment.score(box_mask((110, 0, 178, 218))) > 0.8
    assert experiment.score(box_mask((0, 0, 100, 218))) == pytest.approx(0.5, abs=0.1)
    assert knowing.sweep(face)[1]["Dot"][-1] == 0.5


@pytest.mark.shipped_weights
def test_sensing_does_not_erase_a_taught_mask(splitface, folders, tmp_path, analyzer):
    status, report, _ = splitface("teach", "Mask", folder_of(tmp_path / "masked", range(6), surgical_mask), folders[1])
    assert status == 0
    assert "not hidden from this attribute" in report
    knowing = Analyzer(device="cpu", taught=["Mask"])
    image = photo(54, surgical_mask)
    face = knowing.read(image).faces[0]
    answers = dict(face.attributes)
    answer = answers.pop("Mask")
    assert (answer.present, answer.reliable, answer.seen) == (True, True, True)
    assert face.covered().flat[face.heatmap("Mask").argmax()]
    assert answers == analyzer.read(image).faces[0].attributes
    assert not knowing.read(photo(55)).faces[0].attributes["Mask"].present
    painted = knowing.read(image, disc((89, 160), 55)).faces[0].attributes["Mask"]
    assert not painted.seen
    assert not painted.reliable


def test_a_model_with_no_shipped_statistics_learns_from_the_examples_alone(splitface, folders, monkeypatch):
    monkeypatch.setattr("splitface_gui.teaching.fitting.load_whitenings", lambda _: {})
    assert splitface("teach", "Dot", *folders)[0] == 0
    knowing = Analyzer(device="cpu", taught=["Dot"])
    assert [knowing.read(photo(50, draw)).faces[0].attributes["Dot"].present for draw in (dot, None)] == [True, False]
