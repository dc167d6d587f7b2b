"""Presses in, a mapping out; lens files; the stored calibration, and the files beside it."""
