from tracker.data.fingers cimport Contact, Observation, Track
from tracker.touches.finger cimport Finger
from tracker.touches.motion cimport Forecast
from tracker.touches.pace cimport Pace
from tracker.touches.sighting cimport Sighting

cdef double DOWN, UP, FAINTEST, HOPELESS, NEAREST_MM, SHADE
cdef double BLINK_S, LOST_S, DRAG_MM_S, SKIP_S, RIM_TRUST

cdef class Follower:
    cdef object _ids, _evidence, _flow
    cdef double _now, _absorb_after_s, _finger_mm2, _threshold
    cdef list[Finger] _fingers
    cdef dict _paces

    cdef list _expected(self, Observation observation, Pace pace, picture)
    cdef _see(self, Observation observation, Pace pace, list[Forecast] expected, condition)
    cdef list _decide(self, dict keep_out)
    cdef bint _lifts(self, Finger touch, double unseen_s)
    cdef bint _lands(self, Finger new)
    cdef _keep_out(self, Finger finger, bint stale, dict keep_out)
    cdef Track _track(self, Finger finger, state, bint cancelled)

cdef bint _hides(Observation observation, condition, Finger finger, Sighting last, Contact contact)
