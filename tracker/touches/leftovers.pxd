from tracker.data.fingers cimport Candidate, Observation
from tracker.touches.finger cimport Finger

cdef double UP, NEAREST_MM, LIT, LOOK_S, TRACK_S, TOUCH_S

cpdef look_at(Finger finger, list[Observation] observations, pictures, double now)
cpdef bint is_sure_leftover(Finger finger)
cdef bint _is_leftover(Candidate candidate, Observation observation, picture)
