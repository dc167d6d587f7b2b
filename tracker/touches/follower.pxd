from tracker.data.fingers cimport Contact, Observation, Track, Verdict
from tracker.touches.finger cimport Finger
from tracker.touches.motion cimport Forecast
from tracker.touches.sighting cimport Sighting

cdef double DOWN, UP, HOPELESS, NEAREST_MM, SHADE, LOOK_S, SELDOM_S

cdef class Follower:
    cdef object _ids, _evidence, _flow, _numbers, _patches
    cdef double _now, _absorb_after_s, _finger_mm2
    cdef list[Finger] _fingers
    cdef list _tracks
    cdef dict _paces, _verdicts, _keep_out

    cdef _see(self, Observation observation, pace, picture, condition)
    cdef _look_around(self, Finger new)
    cdef _carry_out(self, Finger finger, decision)
    cdef _report(self, Finger finger, state, bint cancelled)

cdef double _between_looks_s(Finger touch, double now)
