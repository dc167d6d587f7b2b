from tracker.touches.data cimport Contact, Observation

cdef double CURVE_STEP

cdef class Locator:
    cdef object _rig, _usual, _finger_mm
    cdef list _penalties
    cdef double _threshold, _brightest

    cdef list _contacts(self, detection)
    cdef Contact _placed(self, candidate, view, usual)
    cdef double _score(self, candidate, double usual)

cdef double _nearest(double place, double count)
