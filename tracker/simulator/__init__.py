"""The simulated world, which tests, the demo, the benchmark and training share.

A `Body` of bones and pads is drawn by the `Optics` on a `Canvas`, lit by the `Room` and filmed by each
`Sensor`: `world.py` does that in order. `table.py` feeds it from a script. Points are complex millimetres on
the surface, and heights are above it.
"""
