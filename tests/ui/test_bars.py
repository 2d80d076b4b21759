from splitface_gui.ui.explore.bars import percent


def test_an_accuracy_is_never_rounded_up_to_no_mistakes():
    assert (percent(0.9998), percent(0.5)) == ("99.9%", "50.0%")
