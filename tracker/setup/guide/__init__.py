"""Leading a person over the calibration targets."""
