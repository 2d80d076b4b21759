"""Automatic ratings, which are predicted from a photo."""
