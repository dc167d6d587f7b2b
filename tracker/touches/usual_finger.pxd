from tracker.data.fingers cimport Contact

cdef double DOWN, PERIOD_S, CELL_MM, FALL, DOUBT, SPREAD

cdef class UsualFinger:
    cdef dict _cells
    cdef double _learnt_at, familiarity, log_pressure, spread, height
    cdef bint _calibrated
    cdef Py_ssize_t _seen

    cdef learn(self, list[Contact] contacts, double t)
    cdef _sum_up(self)
