from tracker.data.fingers cimport Candidate, Contact

cdef double FRESH_S, FADED, FADING_S, STIR_MM, NEVER

cdef class Sighting:
    cdef readonly Contact contact
    cdef readonly Candidate firm
    cdef readonly int misses
    cdef double t, firm_at
    cdef double complex velocity_mm_s
    cdef bint has_velocity

    cdef renew(self, Contact contact, double t)

cdef class Finger:
    cdef readonly dict[object, Sighting] sightings
    cdef object id
    cdef Candidate best
    cdef tuple cameras
    cdef double evidence, t, trust, rest_since
    cdef double complex position_mm, velocity_mm_s, rest_mm
    cdef bint has_velocity, seen, hidden

    cdef merge(self)
    cdef _average(self, double t)
