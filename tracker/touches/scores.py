"""Is this a fingertip? The levels of the score that decide it, in log odds.

They were chosen on random rigs of the simulator: see `docs/training.md`.
"""

HOPELESS = -8.0  # below this, a candidate is not even shown
KEEP = -3.0  # a touch lasts while it stays above this
START = 0.5  # evidence is what a finger scores above this
DOWN = 2.5  # and it goes down with this much, which a clear fingertip has in its first frame
INDEPENDENT_S = 0.03  # frames that are closer together show much the same, and add less evidence

UNPROVEN = 1.0  # what a candidate loses while the rig's usual finger is unknown
SURE = 2.0  # by shape alone, to count towards that finger. So a wrong start cannot lock real fingers out
PALM = -1.0  # of being a palm, to be cancelled as one: its click is worse than a very flat thumb's lost one
