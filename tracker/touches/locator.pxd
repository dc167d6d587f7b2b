from tracker.data.fingers cimport Candidate, Contact, Observation

cdef double FAINTEST, HOPELESS, KEEP_SHARE, CURVE_STEP
cdef Py_ssize_t PLACE, STEP_ACROSS, STEP_DOWN, TRUST, ON_SURFACE, USUAL_LOG_PRESSURE

cdef class Locator:
    cdef object _finger_mm
    cdef dict _usual, _inherited
    cdef list _penalties
    cdef double _threshold, _brightest, _log_pressure
    cdef bint _compares, _is_dark
    cdef const float[:, :, ::1] _places
    cdef Py_ssize_t _x, _y

    cdef Contact _placed(self, Candidate candidate)
    cdef double _known(self, Py_ssize_t field)
    cdef double complex _point(self, Py_ssize_t field)
    cdef double _score(self, Candidate candidate, double log_ratio)

cdef Py_ssize_t _index(double place, double count)
