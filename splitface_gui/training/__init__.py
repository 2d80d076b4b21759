"""Data sets, augmentation, the two stages, calibration, evaluation and reports."""
