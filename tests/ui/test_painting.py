import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint

from splitface_gui.drawing.colours import PAINT
from splitface_gui.face import affine


def on_screen(user, point):
    return user.canvas.grab().toImage().pixelColor(user.place(point)).getRgb()[:3]


def test_painting_the_mouth_drops_the_lower_segments(user):
    before = user.score()
    user.paint()
    assert not user.face.segments["B12"] and user.face.segments["EP"] and user.score() < before
    assert on_screen(user, (80, 165)) == PAINT
    assert user.session.comparison.row(("Smiling",)).ours.was.lead.score == before


def test_the_picture_is_in_colour_until_the_heatmap_is_asked_for(user):
    assert np.ptp(on_screen(user, (40, 70))) > 20
    user.press("H")
    user.settle()
    assert user.session.snapshot.heat.any() and np.ptp(on_screen(user, (30, 20))) == 0


def test_undoing_redoing_erasing_and_clearing(user):
    clean = user.score()
    user.paint()
    painted = user.score()
    for keys, expected in (("Ctrl+Z", clean), ("Ctrl+Shift+Z", painted), ("C", clean), ("Ctrl+Z", painted)):
        user.press(keys)
        user.settle()
        assert user.score() == expected
    for key in "E]]":
        user.press(key)
    user.paint()
    assert user.score() == clean


def test_dragging_and_resizing_a_cover_are_one_step_of_undo_each(user):
    def hidden():
        user.settle()
        return user.session.evidence.hidden

    user.press("8")
    area = hidden().sum()
    user.drag(user.place((89, 110)), user.place((89, 130)), user.place((89, 152)))
    assert hidden()[152, 89] and not hidden()[110, 89] and hidden().sum() == pytest.approx(area, rel=0.1)
    user.drag(user.place((136, 165)), user.place((125, 162)), user.place((112, 159)))
    assert hidden()[152, 89] and not hidden()[152, 55]
    user.press("Ctrl+Z")
    assert hidden()[152, 55]
    user.press("Ctrl+Z")
    assert hidden()[110, 89] and len(user.session.workspace.paint.strokes) == 1


def test_drawing_a_box_where_no_face_was_found_reads_it(user, tmp_path):
    Image.new("RGB", (300, 300), "tan").save(tmp_path / "plain.png")
    user.open(tmp_path / "plain.png")
    assert "drag a box" in user.canvas.message()
    corners = affine.apply(user.canvas.view(), np.array([[100, 90], [200, 210]])).astype(int).tolist()
    user.drag(*(QPoint(*corner) for corner in corners))
    user.settle()
    assert 100 < user.face.points[14, 0] < 200 and not user.session.workspace.paint


@pytest.mark.parametrize(
    ("key", "kept", "dropped"), [("1", "U12", "B34"), ("3", "L12", "R34"), ("7", "EP", "B12"), ("8", "B12", "EP")]
)
def test_choosing_a_preset(user, key, kept, dropped):
    user.press(key)
    user.settle()
    assert user.face.segments[kept] and not user.face.segments[dropped]


def test_painting_on_a_stream_follows_the_face_or_stays_put(user, stream, portrait):
    def move_face(left):
        stream.show([portrait[:360, left : left + 400]])
        user.wait(lambda: user.session.evidence and abs(user.face.points[14, 0] - (224 - left)) < 6)

    user.open(stream.url)
    before = user.score()
    user.paint()
    assert user.player.playing and not user.face.segments["B12"] and user.score() < before
    move_face(110)
    assert user.face.evidence.hidden[165, 45:135].all()
    user.press("L")
    user.catch_up()
    move_face(0)
    assert not user.face.evidence.hidden[165, 89]


def test_freezing_a_stream_with_space(user, stream):
    user.open(stream.url)
    user.press("Space")
    user.settle()
    frame, sent = user.player.frame, len(stream.sent)
    user.wait(lambda: len(stream.sent) > sent + 8)
    assert user.player.frame is frame
    user.press("Space")
    user.wait(lambda: user.player.frame is not frame)
    assert user.player.frame.index >= sent + 4  # and not the next of a queue


def test_painting_on_a_mirrored_camera_keeps_the_images_left_and_right(user, stream):
    user.open(stream.url)
    user.session.mirrored = True
    assert user.place((40, 120)).x() > user.place((140, 120)).x()
    user.paint([(35, 40), (35, 190), (50, 190), (50, 40)])
    assert not user.face.segments["L12"] and user.face.segments["R12"]


def test_clicking_another_face_chooses_it(user, portrait, tmp_path):
    Image.fromarray(np.hstack([portrait[:300, 80:370], cv2.resize(portrait[:360, 50:400], (290, 300))])).save(
        tmp_path / "two.png"
    )
    user.open(tmp_path / "two.png")
    nose = affine.apply(user.canvas.view(), user.session.response.faces[1].points[14])
    user.click(user.canvas, QPoint(*nose.astype(int).tolist()))
    user.settle()
    assert user.session.slot == 1 and not user.session.workspace.paint
    user.paint()
    assert [face.segments["B12"] for face in user.session.response.faces.values()] == [True, False]
