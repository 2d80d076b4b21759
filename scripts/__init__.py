"""Setting up, recipes for the shipped files, measurements and screenshots."""

import splitface_gui  # noqa: F401  # this switches telemetry off before a script imports any library
