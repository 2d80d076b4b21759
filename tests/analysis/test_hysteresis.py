import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui import Analyzer
from splitface_gui.analysis.hysteresis import hysteresis
from splitface_gui.model.calibration import logit


@given(st.lists(st.floats(-0.39, 0.39), min_size=1), st.sampled_from([-3.0, 3.0]))
def test_noise_within_the_play_never_crosses_a_threshold(noise, start):
    value = start
    for now in noise:
        value = hysteresis(now, value, 0.4)
        assert abs(value - now) < 0.4001 and np.sign(value) == np.sign(start)


def changes(readings):
    verdicts = np.array([[(each.reliable, each.seen) for each in face.attributes.values()] for face in readings])
    return (verdicts[1:] != verdicts[:-1]).sum(axis=0)


def test_on_a_noisy_video_no_answer_flickers(portrait):
    random = np.random.default_rng(0)
    frames = [(portrait + random.normal(0, 5, portrait.shape)).clip(0, 255).astype(np.uint8) for _ in range(30)]
    analyzer = Analyzer(device="cpu")
    photos = [analyzer.read(frame).faces[0] for frame in frames]
    video = [analyzer.read(frame, time=number / 30).faces[0] for number, frame in enumerate(frames)]
    assert changes(photos).max() >= 3 and changes(video).max() <= 1
    assert all(np.abs(face.evidence.odds - logit(face.evidence.scores)).max() < 0.41 for face in video)


def test_a_part_at_the_edge_of_view_does_not_flicker(analyzer, portrait):
    rows = np.indices(portrait.shape[:2])[0]

    def mouth_seen(row, time=None):
        return analyzer.read(portrait, rows >= row, time=time).faces[0].attributes["Smiling"].seen

    mouth = round(analyzer.read(portrait).faces[0].points[18, 1])
    edge = next(row for row in range(mouth - 4, mouth + 6) if mouth_seen(row))
    assert len({mouth_seen(edge - number % 2, number / 30) for number in range(1, 7)}) == 1
