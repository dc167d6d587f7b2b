from tracker.touches.data cimport Candidate, Contact, Observation

cdef double HOPELESS, UNPROVEN, CURVE_STEP

cdef class Locator:
    cdef readonly object usual_fingers
    cdef object _rig, _finger_mm
    cdef list _penalties
    cdef double _threshold, _brightest

    cdef list _contacts(self, detection)
    cdef Contact _placed(self, Candidate candidate, double x, double y, place, usual)
    cdef double _score(self, Candidate candidate, double usual)

cdef double _index(double place, double count)
