"""What makes and measures the fingertip score. None of it is installed. See `docs/training.md`."""
