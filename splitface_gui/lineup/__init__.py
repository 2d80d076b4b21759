"""Finding a person in a gallery from a witness's description, with comparative soft biometrics.

It follows Almudhahka, Nixon and Hare, "Comparative Face Soft Biometrics for Human Identification" (2018), which the
docstrings in this package call "the paper". These terms are used throughout:

- An *attribute* is one of the paper's 24 comparative attributes, such as nose width.
- A *rating* is a person's value for an attribute, in standard deviations from the average face.
- A *trait* is one of CelebA's 40 yes-or-no attributes, such as Eyeglasses. The window calls it a plain word.
- A *clue* is one answer from a witness, and its *topic* is the attribute or trait that it is about.
- A *reference* is the person in the gallery with whom the witness compares the *target*, the person whom they saw.

Start reading at `search.py`.
"""
