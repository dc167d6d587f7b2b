from tracker.data.fingers cimport Candidate, Contact, Observation
from tracker.touches.usual_finger cimport UsualFinger

cdef double HOPELESS, KEEP_SHARE, CURVE_STEP

cdef class Locator:
    cdef object _finger_mm
    cdef dict[object, UsualFinger] _usual
    cdef dict _inherited
    cdef list _penalties
    cdef double _threshold, _brightest, _log_pressure
    cdef bint _compares

    cdef Contact _placed(self, Candidate candidate, double x, double y, place)
    cdef double _score(self, Candidate candidate, double log_ratio)

cdef double _index(double place, double count)
