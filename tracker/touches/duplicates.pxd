from tracker.data.fingers cimport Contact

cdef double KEEP, SAME_FINGERS, SAME_WIDTHS, WIDEST_FINGERS
