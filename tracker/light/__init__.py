"""All that judges a camera's light: against its background, its calibration, and its last frames."""
