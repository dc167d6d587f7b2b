"""Where touches go."""
