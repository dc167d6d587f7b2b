cdef class Pace:
    cdef double usual_s, late_s, _t
    cdef int _steps

    cdef tick(self, double t)
