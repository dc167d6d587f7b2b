from tracker.data.fingers cimport Observation
from tracker.touches.cues cimport Cues
from tracker.touches.finger cimport Finger
from tracker.touches.sighting cimport Sighting

cdef class Evidence:
    cdef Cues _cues
    cdef object _step, _memory
