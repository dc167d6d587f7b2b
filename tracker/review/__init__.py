"""Looking back over a recording: where the tracker was probably wrong, and why."""
