"""What people call each predictor."""

REGIONS = {  # each predictor's plain name
    "FULL": "whole face",
    "GP": "all parts together",
    "UL12": "upper left",
    "U12": "upper half",
    "UR12": "upper right",
    "UL34": "upper left, wide",
    "U34": "all but the chin",
    "UR34": "upper right, wide",
    "L12": "left half",
    "L34": "left side, wide",
    "EP": "eyes",
    "NS": "nose",
    "R12": "right half",
    "R34": "right side, wide",
    "B34": "below the eyes",
    "B12": "mouth and chin",
}
