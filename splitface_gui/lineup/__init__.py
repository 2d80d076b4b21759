"""Comparative soft biometrics: comparisons, ratings, galleries and search by description."""
