from tracker.touches.data cimport Contact, Observation, Track
from tracker.touches.finger cimport Finger, Sighting
from tracker.touches.motion cimport Forecast

cdef double START, DOWN, GLANCE_S, LIFT_S, SLOW_LIFT_S, SAY, WITNESS_TRUST
cdef double SILENCE_S, SILENCE_FRAMES, LONGEST_SILENCE_S

cdef class Follower:
    cdef readonly dict keep_out
    cdef object _rig, _ids, _flow
    cdef double _now, _finger_mm2
    cdef list[Finger] _fingers
    cdef dict _frames, _silence_s

    cdef _time(self, Observation observation)
    cdef list _expected(self, Observation observation, picture)
    cdef _see(self, Observation observation, list[Forecast] expected)
    cdef bint _is_part_of_another(self, Finger new)
    cdef list _step(self)
    cdef bint _has_gone(self, Finger finger)
    cdef _keep_out(self, Finger finger, bint stale)
    cdef Track _track(self, Finger finger, state, bint cancelled)
