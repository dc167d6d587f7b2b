"""Measuring speed on the user's own board."""
