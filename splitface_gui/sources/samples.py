"""The pictures that SplitFace ships."""

from splitface_gui.places import RESOURCES

STILL_SAMPLE = RESOURCES / "samples" / "grace-hopper.jpg"
SMILING_SAMPLE = RESOURCES / "samples" / "eileen-collins.jpg"
MOVING_SAMPLE = RESOURCES / "samples" / "in-motion.mp4"
SAMPLES = {"Grace Hopper": STILL_SAMPLE, "Eileen Collins": SMILING_SAMPLE, "Eileen Collins, in motion": MOVING_SAMPLE}
