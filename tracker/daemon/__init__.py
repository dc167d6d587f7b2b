"""What keeps the tracker running with nobody beside it."""
