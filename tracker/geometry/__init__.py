"""From pixels to millimetres on the surface."""
