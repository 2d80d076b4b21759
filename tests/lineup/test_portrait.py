import numpy as np

from splitface_gui.lineup.portrait import decode_portrait, encode_portrait


def test_a_portrait_that_reaches_beyond_its_photo_is_not_black_there(analyzer, portrait):
    mesh = analyzer.read(portrait).faces[0].evidence.detected.landmarks.mesh
    cropped = np.full((*np.ptp(mesh[:, 1::-1], axis=0).astype(int), 3), 150, np.uint8)
    assert decode_portrait(encode_portrait(cropped, mesh - mesh.min(axis=0))).min() > 140
