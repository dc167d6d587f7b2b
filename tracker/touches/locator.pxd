from tracker.data.fingers cimport Candidate, Contact, Observation

cdef double HOPELESS, KEEP, UNPROVEN, CURVE_STEP

cdef class Locator:
    cdef object _usual, _finger_mm
    cdef list _penalties
    cdef double _threshold, _brightest

    cdef Contact _placed(self, Candidate candidate, double x, double y, place, usual)
    cdef double _score(self, Candidate candidate, double usual)

cdef double _index(double place, double count)
