from hypothesis import given
from hypothesis import strategies as st

from splitface_gui.workspace.frame_budget import FrameBudget


class Clock:
    now = 0.0

    def __call__(self):
        return self.now

    def spend(self, seconds):
        self.now += seconds
        return self.now


def test_a_still_picture_is_worked_on_once():
    clock = Clock()
    budget = FrameBudget(clock)
    first = budget.result("rival", lambda: clock.spend(1), 0.2)
    budget.begin(playing=False)
    assert budget.result("rival", lambda: clock.spend(1), 0.2) == first and not budget.deferred


@given(st.floats(0.001, 0.2), st.lists(st.floats(0.001, 0.05), min_size=1, max_size=5))
def test_on_video_the_chosen_face_is_always_fresh_and_nothing_starves(main, costs):
    clock = Clock()
    budget = FrameBudget(clock)
    for _ in range(40):
        budget.begin(playing=True)
        start = clock.now
        assert budget.result("face", lambda: clock.spend(main), 0) > start
        for key, cost in enumerate(costs):
            assert budget.result(key, lambda cost=cost: clock.spend(cost), 0.2) > start - 0.6
        assert not budget.deferred or main + sum(costs) > 0.015
        clock.spend(0.005)
