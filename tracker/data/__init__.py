"""What the stages hand to one another: plain data, which can be printed, compared and stored.

A point is a complex number, x + yj, so that distance is `abs(a - b)`. Names carry the unit.
"""
