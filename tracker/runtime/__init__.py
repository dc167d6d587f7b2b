"""What runs the pipeline: the loop, the daemon, its health and log, and the guided calibration."""
