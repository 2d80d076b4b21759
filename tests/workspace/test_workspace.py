import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui import SplitFaceError
from splitface_gui.face import affine
from splitface_gui.places import settings_folder
from splitface_gui.ui.explore.painted_batch import frame_mask
from splitface_gui.workspace.settings import Settings, load_settings
from splitface_gui.workspace.workspace import Selection, Workspace
from splitface_gui.workspace.workspace_file import Saved, load_workspace, save_workspace

FIXTURES = Path(__file__).parent.parent / "fixtures"
HERE, MOVED = {0: affine.scaling(0.5, 0.5)}, {0: affine.scaling(0.5, 0.5, 20, 0)}
points = st.tuples(st.floats(0, 60), st.floats(0, 100)).map(np.array)
strokes = st.lists(st.tuples(st.lists(points, min_size=1, max_size=4), st.booleans()), min_size=1, max_size=5)


def painted(workspace, drawn):
    for (first, *rest), erases in drawn:
        workspace.begin_stroke(first, 8, erases, HERE)
        for point in rest:
            workspace.extend_stroke(point, HERE)
    return workspace


def mask(workspace, placements=HERE):
    return frame_mask(workspace.paint, placements, (100, 100))


@given(strokes)
def test_one_undo_takes_back_one_stroke_and_redo_restores_it(drawn):
    workspace = painted(Workspace(), drawn)
    whole = workspace.paint
    workspace.undo()
    assert np.array_equal(mask(workspace), mask(painted(Workspace(), drawn[:-1])))
    workspace.redo()
    assert workspace.paint == whole
    workspace.redo()
    assert workspace.paint == whole


def test_paint_follows_its_face_or_stays_put():
    workspace = painted(Workspace(), [([np.array([30.0, 50])], False)])
    assert mask(workspace)[50, 30] and np.array_equal(mask(workspace, MOVED), np.roll(mask(workspace), 20, axis=1))
    assert not mask(workspace, {}).any()
    workspace.set_follows(False, MOVED)
    assert mask(workspace, HERE)[50, 50] and mask(workspace, {})[50, 50]


@given(strokes)
def test_a_saved_workspace_opens_with_the_same_paint(tmp_path_factory, drawn):
    path, workspace = tmp_path_factory.mktemp("saved") / "a.splitface", painted(Workspace(), drawn)
    save_workspace(path, Saved(workspace, path.with_name("é, 1.jpg"), 1.5))
    again = load_workspace(path)
    assert (mask(again.workspace) != mask(workspace)).mean() < 0.01 and again[1:] == (path.with_name("é, 1.jpg"), 1.5)


def test_workspace_format_1_opens_whole():
    workspace, source, time = load_workspace(FIXTURES / "workspace-1.splitface")
    assert (source, time, workspace.paint.dropped) == (FIXTURES / "clips/a.mp4", 2.5, {"EP"})
    assert workspace.selection == Selection(True, 1, "Bangs", ("Smiling",), "U12", "hrp")
    assert [mask(workspace)[50, x] for x in (25, 30, 80)] == [True, False, True]


@pytest.mark.parametrize(
    ("text", "cause"), [("", "not a workspace"), ("[1]", "not a workspace"), ('{"format": 3}', "newer SplitFace")]
)
def test_a_bad_workspace_names_the_cause(tmp_path, text, cause):
    (tmp_path / "a.splitface").write_text(text)
    with pytest.raises(SplitFaceError, match=f"a.splitface: .*{cause}"):
        load_workspace(tmp_path / "a.splitface")


def test_settings_format_1_opens_whole_and_damage_gives_the_defaults():
    settings_folder().mkdir()
    path = shutil.copy(FIXTURES / "settings-1.json", settings_folder() / "settings.json")
    assert load_settings() == Settings("dark", True, False, 40, 12)
    path.write_text("{")
    assert load_settings() == Settings()


def test_undo_in_the_middle_of_a_drag_leaves_the_earlier_stroke_alone():
    workspace = painted(Workspace(), [([np.array([30.0, 50])], False)])
    first = workspace.paint
    workspace.begin_stroke(np.array([10.0, 10]), 8, False, HERE)
    workspace.undo()
    workspace.extend_stroke(np.array([50.0, 90]), HERE)
    assert workspace.paint == first
    workspace.redo()
    assert len(workspace.paint.strokes) == 2


def test_workspace_format_2_opens_whole():
    workspace = load_workspace(FIXTURES / "workspace-2.splitface").workspace
    assert workspace.selection == Selection(attribute="Bald", map_kind="cam", face_box=(10, 20, 60, 90))
    assert [stroke.cover for stroke in workspace.paint.strokes] == ["bar"] and mask(workspace)[55, 45]


def test_settings_format_2_opens_whole():
    settings_folder().mkdir()
    shutil.copy(FIXTURES / "settings-2.json", settings_folder() / "settings.json")
    assert load_settings() == Settings("light", False, True, 50, 20, compare=False, lesson_done=True)


@pytest.mark.parametrize("number", [10**30, -5, 0])
def test_an_absurd_number_in_the_settings_takes_its_default(number):
    settings_folder().mkdir()
    (settings_folder() / "settings.json").write_text(f'{{"theme": "dark", "brush": {number}}}')
    assert load_settings() == Settings("dark")
