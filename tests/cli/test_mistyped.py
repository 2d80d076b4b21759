import pytest

from splitface_gui.cli import window


@pytest.fixture
def opened(monkeypatch, tmp_path):
    sources = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(window, "run", lambda arguments: sources.append(arguments.source) or 0)
    return sources


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["predcit"], "did you mean predict?"),
        (["Evaluate", "data", "--split", "all"], "did you mean evaluate?"),
        (["--device", "cpu", "trian"], "did you mean train?"),
        (["frobnicate"], "the commands are predict"),
    ],
)
def test_a_mistyped_command_gets_advice_and_no_window(splitface, opened, words, advice):
    status, _, errors = splitface(*words)
    assert (status, opened) == (2, [])
    assert advice in errors


def test_a_folder_a_path_and_a_url_still_go_to_the_window(splitface, opened, tmp_path):
    (tmp_path / "trains").mkdir()
    sources = ["trains", "gone.jpg", "http://127.0.0.1/stream"]
    assert [splitface(source)[0] for source in sources] == [0, 0, 0]
    assert opened == sources
