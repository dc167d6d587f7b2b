"""Is this a finger? The levels that decide it, in log odds.

They were chosen on random rigs of the simulator: see `docs/training.md`.
"""

HOPELESS = -8.0  # a contact that scores less is not followed
DOUBTFUL = -6.0  # with less, it does not keep a touch down by its light alone
CLEAR = 4.0  # a touch with this score, and as much evidence, needs no more

# Of a track's evidence. The recurrent network is trained for these two.
DOWN = 2.0
UP = -2.0

DIMMED = 0.7  # of its light: a finger that keeps more has not lifted. Real ones that slide vary by a quarter
FAINTEST = -2.3  # in logs: what has a tenth of the usual finger's light does not land, whatever its shape
