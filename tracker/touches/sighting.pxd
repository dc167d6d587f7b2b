from tracker.data.fingers cimport Contact, Observation

cdef double CLEAR, DOUBTFUL, UP, LASTING, DIMMED, USUAL_S, REPEATED_MM, REPEATED_S, STIR_MM

cdef class Sighting:
    cdef readonly Contact contact
    cdef readonly int misses
    cdef public double odds, palm
    cdef Contact before
    cdef object grid
    cdef Py_ssize_t row
    cdef double t, surprise_mm, strength, height, spread, score, firm_height
    cdef double complex velocity_mm_s
    cdef bint has_velocity, repeats, is_new

    cdef bint is_settled(self)
    cdef bint is_unchanged(self)
    cdef double evidence(self)
    cdef renew(self, Contact contact, Observation observation, double step_s, double surprise_mm)
