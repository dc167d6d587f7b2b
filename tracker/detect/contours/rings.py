"""Where the light around a peak is sampled: rings of spokes, laid out on the surface in fingertip widths."""

import numpy as np

# `kernels/rings.cl` has the same numbers, and the weights were trained with them.
SPOKES = 16
# Close together across a fingertip's edge, then out past a thumb to the finger's first two joints.
RINGS = np.array([0, 0.2, 0.4, 0.6, 0.8, 1.05, 1.35, 1.7, 2.1, 2.7, 3.6, 4.8], np.float32)
NEAR_RINGS = 7  # these reach just past the edge of a flat thumb
BACKGROUND_RINGS = (2, 4, 6)
ARRIVAL_RINGS = (3, 7)
FINGER_RINGS = range(4, 9)  # where these are brightest, the rest of the finger lies
TURNS = (0, 2, 4, 6, 8)  # in spokes from there, to either side: behind the tip, round to ahead of it
DIRECTIONS = np.exp(2j * np.pi * np.arange(SPOKES) / SPOKES).astype(np.complex64)
