from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from splitface_gui.lineup.albums import albums_in
from splitface_gui.lineup.attributes import TRAITS
from splitface_gui.lineup.build import Builder
from splitface_gui.lineup.clues import NOBODY, TOPICS, YES, Clue
from splitface_gui.lineup.search import LikelihoodSearch
from splitface_gui.model.reliability import Doubt
from splitface_gui.sources.samples import STILL_SAMPLE
from tests.lineup.test_formats import copied

EXTRA = ("Eyes_Closed", "Frowning", "nose_width")  # The last has the name of one of the line-up's own features.


def with_extra_attributes(analyzer):
    """A stand-in for a model with more attributes, none of whose answers is reliable."""

    def longer(array):
        return np.concatenate([array, array[..., : len(EXTRA)]], axis=-1)

    def read(image):
        face = analyzer.read(image).faces[0]
        old = face.evidence
        evidence = replace(
            old,
            attributes=old.attributes + EXTRA,
            scores=longer(old.scores),
            seen=longer(old.seen),
            doubts=longer(np.where(old.doubts, old.doubts, Doubt.CLOSE_CALL)),
            prediction=SimpleNamespace(logits=longer(old.prediction.logits)),
        )
        return SimpleNamespace(faces=[SimpleNamespace(box=face.box, evidence=evidence)])

    return SimpleNamespace(read=read)


def test_a_stored_gallery_keeps_its_people_and_grows_under_a_model_with_more_attributes(tmp_path, analyzer):
    gallery = copied(2, tmp_path)
    before = gallery.roster()
    (album,) = albums_in([STILL_SAMPLE])
    for name, reader in {"Before": analyzer, "After": with_extra_attributes(analyzer)}.items():
        builder = Builder(gallery)
        builder._analyzer = reader
        assert list(builder.add([replace(album, name=name)])) == [None]
    roster = gallery.roster()
    assert roster.names == [*before.names, "Before", "After"]
    assert roster.trait_logits.shape == (4, len(TRAITS))
    for table, stored in (roster.photo_ratings, before.photo_ratings), (roster.photo_logits, before.photo_logits):
        np.testing.assert_array_equal(table[:-2], stored)
        np.testing.assert_array_equal(table[-1], table[-2])
    probs = LikelihoodSearch.of(roster).scores([Clue(NOBODY, TOPICS.index("Eyeglasses"), YES)])
    assert probs[3] == probs[2] > 0
