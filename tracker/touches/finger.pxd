from tracker.data.fingers cimport Contact, Observation
from tracker.touches.sighting cimport Sighting

cdef double DISAGREEMENT_MM, STIR_MM, NEVER

cdef class Finger:
    cdef readonly dict[object, Sighting] sightings
    cdef readonly object id
    cdef Contact best
    cdef tuple cameras
    cdef int misses
    cdef double odds, palm, t, trust, rest_since, skips_until, leftover_s, looked_at
    cdef double complex position_mm, velocity_mm_s, rest_mm, doubted_mm
    cdef bint has_velocity, seen, hidden, is_leftover

    cdef hand_over(self, Contact contact, Observation observation)
    cdef land(self)
    cdef bint is_unchanged(self)
    cdef weigh(self)
    cdef merge(self)
    cdef _drop_strays(self)
    cdef _average(self)
