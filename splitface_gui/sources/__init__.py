"""Frames in: photos, video files, cameras and streams."""
