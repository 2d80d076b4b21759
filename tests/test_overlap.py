import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from splitface_gui.overlap import Helper, ahead, when_ready


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.booleans(), max_size=40))
def test_items_keep_their_order_and_few_are_made_early(ready):
    made = []

    def items():
        for number in range(len(ready)):
            made.append(number)
            yield number

    assert list(ahead(items())) == list(range(len(ready)))
    made.clear()
    given_out = [(number, len(made)) for number in when_ready(items(), ready.__getitem__)]
    assert [number for number, _ in given_out] == list(range(len(ready)))
    assert all(count - number <= 9 for number, count in given_out)
    assert not all(ready) or all(count == number + 1 for number, count in given_out)


def test_the_caller_takes_over_while_the_helper_is_behind():
    release = threading.Event()
    with Helper() as helper:
        waiting = [helper.submit(lambda: release.wait(30) and threading.get_ident()) for _ in range(4)]
        own, failed = helper.submit(threading.get_ident), helper.submit(int, "x")
        release.set()
        (other,) = {each.result() for each in waiting}
        assert own.result() == threading.get_ident() != other == helper.submit(threading.get_ident).result()
    with pytest.raises(ValueError, match="invalid literal"):
        failed.result()
