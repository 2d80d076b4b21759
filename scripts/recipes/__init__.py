"""Recipes that make or fit the files that SplitFace ships."""
