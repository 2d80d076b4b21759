"""The names that users choose between, the default first. Menus and `--help` need them before anything heavy loads."""

COMMITTEES = {
    "weighted": "Weighted: all visible predictors, with weights fitted for each attribute",
    "hrp": "Highest ranked predictor: the best one that is visible",
    "nsa-product": "Normalised score aggregation: the product of the best five",
    "nsa-median": "Normalised score aggregation: the median of the best five",
    "full": "FULL alone",
}
DEFAULT_COMMITTEE = "weighted"
DEVICES = ("auto", "cpu", "cuda", "mps")
LANDMARKS = ("mesh", "fan")
ALL_VOTERS = "all"  # where a heatmap comes from, if not from one predictor
MAP_KINDS = ("detail", "cam")
