import time
from types import SimpleNamespace

import pytest

from splitface_gui import batch


class NumberingSequence:
    """Its "reading" of a frame is the frame's time. Every third one is slow, so later ones finish first."""

    def detect(self, image, time):
        self.time = time

    def masked(self, mask, drop):
        return self.time

    def answer(self, classifier, number, committee):
        time.sleep(0.005 * (number % 3 == 0))
        if number == classifier:
            raise ValueError("broken")
        return number


@pytest.fixture(params=[False, True], ids=["two cores", "more cores"])
def decoded(request, monkeypatch):
    numbers = []

    def frames(_source):
        for number in range(20):
            numbers.append(number)
            yield SimpleNamespace(image=None, time=number)

    monkeypatch.setattr(batch, "spare_cores", lambda: request.param)
    monkeypatch.setattr(batch, "_frames", frames)
    monkeypatch.setattr(batch, "with_hysteresis", lambda classifier, reading, before: reading)
    return numbers


def test_results_keep_their_order_and_few_frames_are_held(decoded):
    seen = [(each.reading, len(decoded)) for each in batch.Batch(NumberingSequence, None, "").results(["a"])]
    assert [number for number, _ in seen] == list(range(20))
    assert all(count - number <= 5 for number, count in seen)


def test_a_source_that_fails_gives_one_error_and_the_next_is_read(decoded):
    results = list(batch.Batch(NumberingSequence, 2, "").results(["a", "b"]))
    assert [(each.source, bool(each.error)) for each in results] == [(s, n == 2) for s in "ab" for n in range(3)]


def test_a_batch_that_is_closed_stops_decoding(decoded):
    results = batch.Batch(NumberingSequence, None, "").results(["a"])
    next(results)
    results.close()
    assert len(decoded) <= 5
