"""A reading to pixels: colours, heat and charts, as arrays or SVG, with no window."""
