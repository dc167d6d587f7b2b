from tracker.data.fingers cimport Contact
from tracker.touches.finger cimport Finger

cdef double PLACING_MM, WORST_PLACING_MM2, TIMING_S, ACCELERATION_MM_S2, LANDING_MM_S, MOVING_MM_S
cdef double STIRRING_MM_S, AHEAD, SLOWEST_S, HORIZON_S, GATE

cdef class Forecast:
    cdef double complex place_mm
    cdef double reach_mm
    cdef Finger _finger
    cdef bint _shared
    cdef double _speed, _steady_mm2, _accelerating_mm

    cdef bint admits(self, Contact contact)
    cdef double log_density(self, Contact contact)
    cdef double _variance_mm2(self, Contact contact)
