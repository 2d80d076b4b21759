"""The Line-up tab."""
