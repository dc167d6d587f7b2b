from tracker.data.fingers cimport Contact

cdef double HOPELESS, SAME_WIDTHS, WIDEST_FINGERS
