from tracker.data.fingers cimport Contact, Observation, Track
from tracker.touches.finger cimport Finger, Sighting
from tracker.touches.motion cimport Forecast

cdef double KEEP, START, DOWN, INDEPENDENT_S, NEAREST_MM, FUSED_MM
cdef double LIFT_S, SLOW_LIFT_S, LEAST_TRUST_SHARE, WITNESS_TRUST

cdef class Follower:
    cdef object _ids, _flow
    cdef double _now, _absorb_after_s, _finger_mm2
    cdef list[Finger] _fingers
    cdef dict _seen_at

    cdef list _expected(self, Observation observation, picture)
    cdef _see(self, Observation observation, list[Forecast] expected, state)
    cdef bint _is_part_of_another(self, Finger new)
    cdef list _step(self, dict keep_out)
    cdef bint _has_gone(self, Finger finger)
    cdef _keep_out(self, Finger finger, bint stale, dict keep_out)
    cdef Track _track(self, Finger finger, state, bint cancelled)
