"""From lit patches to fingertips."""
