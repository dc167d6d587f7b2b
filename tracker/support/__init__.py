"""Plumbing that every layer may use."""
