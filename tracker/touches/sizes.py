"""Is this one contact, or two? The distances that decide it. They were chosen as the scores' levels were."""

# Between two fingers, in millimetres.
NEAREST_MM = 8.0  # nearer than this, it is one finger
FUSED_MM = 16.0  # and up to this, two may show as one contact

# Between two peaks, each of which has been moved to the middle of its contour.
SAME_FINGERS = 0.6  # in fingertip widths: this near, they are one contact
SAME_WIDTHS = 0.5  # and so they are within this share of its width
WIDEST_FINGERS = 3.0  # no contact that is followed is wider

STIR_MM = 3.0  # a finger that keeps within this is at rest: its pad rolls by less
