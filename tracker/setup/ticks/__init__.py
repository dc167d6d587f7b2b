"""Whether each step of the set-up is good enough now."""
