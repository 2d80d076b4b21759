from splitface_gui.drawing.answer_rows import row_in_full
from splitface_gui.sources.feeds import LiveFeed
from splitface_gui.sources.live import Camera
from splitface_gui.sources.samples import MOVING_SAMPLE, STILL_SAMPLE
from splitface_gui.sources.streams import stream_frames
from splitface_gui.teaching.gathering import gather
from splitface_gui.teaching.teach import teach
from splitface_gui.ui.explore.tools.panel import TOOLS
from splitface_gui.workspace import opening
from splitface_gui.zoo.models import open_model
from splitface_gui.zoo.taught import read_record, stored_path


def test_a_taught_attribute_is_a_row_like_any_other_and_can_be_corrected(user):
    pipeline, smiling = user.session.setup.pipeline(), user.score()
    examples = gather(pipeline, [str(MOVING_SAMPLE)], True, limit=6).examples
    teach("Pilot", examples + gather(pipeline, [str(STILL_SAMPLE)] * 6, False).examples, open_model("live"))
    user.tab.panel.search.setText("hat")
    page = user.window.teach.content()
    page.teacher.taught_changed.emit()
    page.show_attribute.emit("Pilot")
    user.settle()
    assert user.listed[0] == user.session.attribute == "Pilot" and user.score() == smiling
    assert user.session.view.present and user.session.view.heatmap().any()
    row = user.tab.panel.answers.rows[0]
    assert "of your examples" in row_in_full(row)[-1]
    for title in TOOLS:
        user.tool(title).grab()

    edition, before = user.session.setup.edition, read_record(stored_path("Pilot")).examples
    user.tab.panel.answers.menu_for(row).actions()[-2].trigger()
    user.wait(lambda: user.session.setup.edition > edition)
    assert read_record(stored_path("Pilot")).examples == (before[0] + 1, before[1])


def test_explore_lets_go_of_the_camera_for_teach_and_keeps_its_picture(user, stream, monkeypatch):
    monkeypatch.setattr(opening, "open_feed", lambda camera: LiveFeed("", lambda: stream_frames(stream.url), camera))
    user.player.open(Camera(0, "Front"))
    user.wait(lambda: user.session.mirrored)
    feed = user.player.feed
    user.player.release_camera()
    user.settle()
    assert feed.join() and user.player.feed.camera is None and user.session.evidence
