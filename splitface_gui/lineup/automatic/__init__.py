"""Ratings from a photo, with no person asked."""
