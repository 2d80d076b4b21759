"""Through the real face-alignment library, with a stand-in for the network whose weights it would download."""

import face_alignment
import numpy as np
import pytest
import torch
from face_alignment import utils

from splitface_gui import Analyzer


@pytest.fixture
def stand_in(monkeypatch):
    def install(load):
        monkeypatch.setattr(face_alignment.FaceAlignment, "_load_native", lambda *_: load())

    return install


def peaks_at(face, heights):
    """The 68 heat maps that put FAN's points where the mesh has ours."""
    places = np.repeat(face.points[14:15], 68, axis=0)
    places[[17, 19, 21, 22, 24, 26, 2, 31, 30, 35, 14, 48, 54, 8]] = face.points[
        [0, 1, 2, 3, 4, 5, 12, 13, 14, 15, 16, 17, 19, 20]
    ]
    places[36:42], places[42:48], places[60:68] = (
        face.points[[6, 7, 7, 8, 7, 7]],
        face.points[[9, 10, 10, 11, 10, 10]],
        face.points[18],
    )
    left, top, right, bottom = face.box
    centre = torch.tensor([(left + right) / 2, (top + bottom) / 2 - 0.12 * (bottom - top)])
    maps = torch.zeros(1, 68, 64, 64)
    for number, place in enumerate(places):
        x, y = (
            int(value) for value in utils.transform(place.tolist(), centre, (right - left + bottom - top) / 195, 64)
        )
        maps[0, number, y, x] = heights[number]
    return maps


def test_fans_points_are_used_and_its_doubts_drop_segments(stand_in, analyzer, portrait):
    meshed, heights = analyzer.read(portrait).faces[0], np.full(68, 0.9)
    heights[48:] = 0.1  # the mouth
    stand_in(lambda: lambda _pixels: peaks_at(meshed, heights))
    (face,) = Analyzer(landmarks="fan").read(portrait).faces
    assert 0 < np.abs(face.points - meshed.points).max() < 6
    assert face.segments["EP"] and face.segments["U12"] and not face.segments["U34"] and not face.segments["NS"]


def test_without_its_weights_it_says_so_and_stays_on_the_mesh(stand_in, analyzer, portrait, caplog):
    def offline():
        raise OSError("no route")

    stand_in(offline)
    (face,) = Analyzer(landmarks="fan").read(portrait).faces
    assert "no route" in caplog.text and "mesh" in caplog.text
    assert np.array_equal(face.points, analyzer.read(portrait).faces[0].points)
