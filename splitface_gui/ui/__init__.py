"""Qt widgets and the worker thread."""
