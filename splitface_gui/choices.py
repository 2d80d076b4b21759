"""The names that users choose between, the default first. Menus and `--help` need them before anything heavy loads."""

COMMITTEES = {
    "weighted": "Weighted vote",
    "hrp": "Best one alone (HRP)",
    "nsa-product": "Best five, multiplied (NSA)",
    "nsa-median": "Best five, the middle one (NSA)",
    "full": "Whole face alone (FULL)",
}
DEFAULT_COMMITTEE = "weighted"
DEVICES = ("auto", "cpu", "cuda", "mps")
LANDMARKS = ("mesh", "fan")
ALL_VOTERS = "all"  # where a heatmap comes from, if not from one predictor
MAP_KINDS = ("detail", "cam")
