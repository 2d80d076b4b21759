"""Labelled photos: CelebA, LFWA and the user's own, and the cache of their aligned faces."""
