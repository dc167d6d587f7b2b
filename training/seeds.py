"""Each range of seeds has one use, so that no figure is reported on rigs that anything was shaped on."""

FITTING = 0  # the weights
TUNING = 500_000  # rules and their levels
GATE = 1_000_000  # the tests, whose failures shape the code too
REPORTED = 2_000_000  # only docs/accuracy.md. Once a change is made for one of these, move on to a new range
