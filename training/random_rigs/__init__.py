"""Rigs, rooms and hands for `tracker.simulator`, drawn at random. Everything follows from a seed."""
