import numpy as np
import pytest

from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import vote
from splitface_gui.model.reliability import Doubt, doubts

TELLING = np.arange(14) == 3
EVEN = np.ones((16, 1))
CALIBRATION = Calibration(
    *np.array([[0.5], [1], [0], [0.5], [0.9]]),
    kept=EVEN > 0,
    thresholds=EVEN / 2,
    accuracy=EVEN,
    information=np.r_[1, 1, np.where(TELLING, 0.8, 0.1)][:, None],
    weights=EVEN,
)


@pytest.mark.parametrize(
    ("logit", "intact", "expected"),
    [
        (2, TELLING, Doubt.NONE),
        (-2, TELLING, Doubt.NONE),
        (0.3, TELLING, Doubt.CLOSE_CALL),
        (2, ~TELLING, Doubt.HIDDEN),
        (-5, ~TELLING, Doubt.NONE),  # the rest of the face is decisive
    ],
)
def test_an_answer_is_doubted_when_close_or_when_its_telling_part_is_lost(logit, intact, expected):
    logits, visible = EVEN * logit, np.ones(14, bool)
    scores = vote("weighted", logits, visible, CALIBRATION).scores
    assert doubts(scores, logits, visible, intact, CALIBRATION) == [expected]
