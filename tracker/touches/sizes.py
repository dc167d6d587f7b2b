"""Is this one contact, or two? The distances that decide it. They were chosen as the scores' levels were."""

NEAREST_MM = 8.0  # between two touches: nearer than this, it is one finger

# Between two peaks, each of which has been moved to the middle of its contour.
SAME_WIDTHS = 0.5  # within this share of its width, they are one contact
WIDEST_FINGERS = 3.0  # no contact that is followed is wider

DISAGREEMENT_MM = 24.0  # the most between two cameras: at a picture's rim, or outside the calibrated region
STIR_MM = 3.0  # a finger that keeps within this is at rest: its pad rolls by less
