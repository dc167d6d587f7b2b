from tracker.data.fingers cimport Contact, Observation

cdef double CLEAR, DOUBTFUL, UP, LASTING, DIMMED, USUAL_S, REPEATED_MM, REPEATED_S, STIR_MM

cdef class Sighting:
    cdef public Contact contact, before
    cdef public object grid, number, cues
    cdef public Py_ssize_t misses, row
    cdef public double odds, palm, t, surprise_mm, strength, height, spread, score, firm_height
    cdef double complex velocity_mm_s
    cdef public bint has_velocity, repeats, is_new

    cpdef bint is_settled(self)
    cpdef double evidence(self)
    cpdef renew(self, Contact contact, Observation observation, double step_s, double surprise_mm)
