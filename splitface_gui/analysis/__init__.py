"""A frame and a mask in, a reading out."""
