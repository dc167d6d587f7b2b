cdef double TAU

cdef class OneEuro:
    cdef readonly double complex value
    cdef double complex _velocity
    cdef double _beta, _min_cutoff_hz, _speed_cutoff_hz, _t

    cpdef update(self, double complex value, double t)
