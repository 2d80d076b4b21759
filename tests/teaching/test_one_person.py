"""An expression, taught from two short recordings a side of one person."""

import cv2
import numpy as np
import pytest

from splitface_gui import Analyzer
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.view import AttributeView
from splitface_gui.teaching.examples import Example
from splitface_gui.teaching.gathering import largest_face
from splitface_gui.teaching.teach import teach
from splitface_gui.zoo.models import open_model
from tests.teaching.marked import photo

pytestmark = pytest.mark.shipped_weights
BROWS = (89, 100)


def raised_brows(image):
    across, down = np.meshgrid(np.arange(178, dtype=np.float32), np.arange(218, dtype=np.float32))
    lift = 6 * np.exp(-(((across - BROWS[0]) / 35) ** 4) - ((down - BROWS[1] + 4) / 9) ** 2)
    image[:] = cv2.remap(image, across, down + lift, cv2.INTER_LINEAR)


def recording(take, present, bottom=218):
    """Ten frames that drift a little. Each take has its own exposure and tilt."""
    still = photo(take, raised_brows if present else None, person=0)
    drifts = (cv2.getRotationMatrix2D((89, 200), frame / 4, 1) for frame in range(10))
    return [cv2.warpAffine(still, drift, (178, bottom), borderMode=cv2.BORDER_REPLICATE) for drift in drifts]


def taught_from(recordings):
    pipeline = FacePipeline()
    examples = [
        Example.of(largest_face(pipeline, frame), present, take, from_file=False)
        for take, (present, frames) in enumerate(recordings)
        for frame in frames[::2]
    ]
    return teach("Brows", examples, open_model("live")).record, Analyzer(device="cpu", taught="Brows")


def right(analyzer, recordings):
    answers = [
        (analyzer.read(frame).faces[0].attributes["Brows"], present)
        for present, frames in recordings
        for frame in frames[1::2]
    ]
    return np.mean([answer.reliable and answer.present == present for answer, present in answers])


@pytest.fixture
def recordings(analyzer):
    return [(take < 2, recording(take, take < 2)) for take in range(4)]


def test_it_is_read_reliably_on_this_person_and_not_at_all_on_another(recordings):
    record, knowing = taught_from(recordings)
    assert right(knowing, recordings) >= 0.85
    assert record.right >= 0.85 * record.tested > 0
    assert [warning.split(",")[0] for warning in record.warnings] == ["The examples are all much alike"]
    stranger = AttributeView(knowing.read(photo(0, person=1)).faces[0].evidence, "Brows")
    assert stranger.verdict == "can't tell"
    assert "unlike the examples" in stranger.reason


def test_the_reported_figure_counts_cant_tell_as_not_right(recordings, monkeypatch):
    monkeypatch.setattr("splitface_gui.analysis.taught_votes._CONFIDENT", 1)
    record, knowing = taught_from(recordings)
    assert (record.right, record.tested, right(knowing, recordings)) == (0, 20, 0)


def test_where_the_frame_ends_is_not_learnt(analyzer):
    def cut(short, takes):
        return [(take < 2, recording(take, take < 2, 185 if (take < 2) == short else 218)) for take in takes]

    _, knowing = taught_from(cut(True, range(4)))
    assert right(knowing, cut(False, [0, 2])) >= 0.85
    heat = knowing.read(recording(0, True, 185)[1]).faces[0].heatmap("Brows")
    assert abs(cv2.minMaxLoc(heat)[3][1] - BROWS[1]) < 20
