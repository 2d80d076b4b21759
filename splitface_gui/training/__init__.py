"""From labelled faces to a model: examples, the two stages, checkpoints and calibration."""
