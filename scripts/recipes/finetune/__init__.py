"""The last stage of the shipped weights: six more attributes, and people who are not celebrities."""
