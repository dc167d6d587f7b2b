from tracker.data.fingers cimport Contact
from tracker.touches.finger cimport Finger
from tracker.touches.sighting cimport Sighting

cdef double PLACING_MM, WORST_PLACING_MM2, ACCELERATION_MM_S2, LANDING_MM_S, MOVING_MM_S
cdef double SLOWEST_S, GATE, NEAREST_MM, UP, HOPELESS, STOPPED, UNLIKE, DOWN, FASTEST_MM_S2

cdef class Forecast:
    cdef public double complex last_mm, place_mm
    cdef readonly bint is_touch
    cdef double complex _on_time_mm
    cdef Finger _finger
    cdef bint _shared
    cdef double _speed, _strength, _alone_mm2, _reach_mm, _step_s, _roaming_mm

    cpdef list admitted(self, list[Contact] contacts)
    cdef bint _admits(self, Contact contact)
    cpdef double log_density(self, Contact contact)
    cpdef bint is_a_leap(self, Contact contact)
    cdef bint is_on_time(self, Contact contact)
    cdef double surprise_mm(self, Contact contact)
    cdef bint _is_elsewhere(self, Contact contact)
    cdef double _misfit(self, Contact contact)
    cdef double _variance_mm2(self, Contact contact)
