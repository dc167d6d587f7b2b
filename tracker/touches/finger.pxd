from tracker.data.fingers cimport Contact, Observation
from tracker.touches.sighting cimport Sighting

cdef double DISAGREEMENT_MM, DRAG_MM_S, STIR_MM, NEVER

cdef class Finger:
    cdef readonly dict[object, Sighting] sightings
    cdef public object id
    cdef public Contact best
    cdef tuple cameras
    cdef public int misses
    cdef public double odds, palm, t, trust, unseen_s, rest_since, born_at, dragged_at, leftover_s, looked_at
    cdef public double complex position_mm, velocity_mm_s, rest_mm, doubted_mm
    cdef public bint has_velocity, seen, hidden, is_awaited, is_beside_another, is_leftover

    cpdef note_drag(self, double now)
    cpdef weigh(self)
    cpdef merge(self, double now)
    cdef _average(self)
