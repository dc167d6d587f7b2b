"""Random rigs, rooms and hands. Points are complex millimetres on the surface; heights are above it."""
