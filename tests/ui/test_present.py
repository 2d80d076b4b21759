import numpy as np


def test_presenting_fills_the_screen_writes_nothing_and_escape_leaves(user, stream, portrait, home, tmp_path):
    tab, session = user.tab, user.session
    user.open(stream.url)
    user.save(tab.exports.record, tmp_path / "before.mp4")
    user.press("F5")
    user.wait(lambda: not tab.exports.recorder.job.busy and "smile" in tab.banner.title.text().lower())
    assert user.window.isFullScreen() and not user.window.tabs.isVisible() and tab.split.isVisible()
    assert not any(each.isEnabled() for each in (tab.exports.slide, tab.exports.record, tab.exports.workspace))

    stream.show([np.zeros_like(portrait)])
    user.wait(lambda: session.demo)
    user.wait(lambda: "Smiling" in user.words)
    assert tab.banner.title.text().startswith("Step up") and "Nothing is recorded or sent" in tab.footer.text()
    user.press("Esc")
    assert not user.window.isFullScreen() and user.window.tabs.isVisible() and session.demo is None
    assert not list(home.rglob("*.*"))


def test_presenting_a_photo_keeps_the_lecturers_paint_and_gives_the_score(user):
    user.paint()
    user.press("F5")
    user.wait(lambda: "SplitFace kept" in user.tab.banner.hint.text())
    assert user.tab.banner.camera.isVisible()
    user.press("Esc")
    assert user.session.paint
