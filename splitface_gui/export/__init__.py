"""Readings out: tables, overlays, figures and video."""
