from tracker.touches.data cimport Contact

cdef double TWIN_FINGERS, TWIN_WIDTHS, WIDEST_FINGERS
