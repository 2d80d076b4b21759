"""Drawing a snapshot with a QPainter. Widgets, slides and recordings all use it, and any thread may.

A `unit` is the height of a line of ordinary text in pixels, so one drawing serves a laptop and a projector.
"""
