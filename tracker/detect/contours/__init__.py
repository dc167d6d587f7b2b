"""From the peaks of the response to scored candidates. `kernels/contours.cl` does the same in C."""
