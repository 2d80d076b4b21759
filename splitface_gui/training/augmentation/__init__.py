"""Augmentation: random masks, occluders and poor cameras."""
