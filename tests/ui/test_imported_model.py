import json
import shutil
from pathlib import Path

import pytest

from splitface_gui.workspace.session import MAPS, SWEEP, TEST, VOTE
from splitface_gui.zoo.models import user_zoo


@pytest.fixture
def mine():
    """An imported model that shares two attributes with the shipped one."""
    folder = shutil.copytree(Path(__file__).parent.parent / "fixtures" / "model-2", user_zoo() / "mine")
    record = json.loads((folder / "model.json").read_bytes())
    (folder / "model.json").write_text(json.dumps(record | {"attributes": ["Smiling", "Eyeglasses", "Blue"]}))


@pytest.mark.parametrize("role", ["Compare with", "Model"])
def test_an_imported_model_serves_every_tool(user, mine, role):
    user.choose(role, "mine")
    user.settle()
    user.paint()
    user.tool(MAPS)
    user.settle()
    response = user.session.response
    as_rival = role == "Compare with"
    assert (response.rival if as_rival else response.evidence).model.name == "mine"
    assert response.maps[user.session.map_key()._replace(rival=as_rival)].any()

    sweep = user.tool(SWEEP)
    user.wait(lambda: sweep.result)
    assert sweep.result[as_rival].scores.shape[1] == 3
    for title in (TEST, VOTE):
        user.session.open_tool(title)
        user.settle()
        user.window.grab()
    assert user.session.failure is None


def test_its_map_waits_for_the_video_to_pause(user, mine, stream):
    user.choose("Model", "mine")
    user.session.prefer(show_heatmap=True)
    user.open(stream.url)
    user.wait(lambda: user.session.evidence and user.session.response.request.playing)
    assert not user.session.response.maps
    user.press("Space")
    user.settle()
    assert user.session.response.maps[user.session.map_key()].any()
