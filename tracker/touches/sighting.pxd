from tracker.data.fingers cimport Contact, Observation

cdef double CLEAR, DOUBTFUL, UP, DIMMED, USUAL_S, REPEATED_MM, REPEATED_S, STIR_MM

cdef class Sighting:
    cdef public Contact contact, before
    cdef public object grid, number, cues
    cdef public Py_ssize_t misses, row
    cdef public double odds, palm, t, surprise_mm, strength, height, spread, firm_height, covered, born_at
    cdef public double complex velocity_mm_s, leap_mm
    cdef public bint has_velocity, repeats, is_new

    cpdef bint is_settled(self)
    cpdef bint has_leapt(self)
    cpdef renew(self, Contact contact, Observation observation, double step_s, double surprise_mm)
