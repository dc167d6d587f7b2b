import cython

from tracker.data.fingers cimport Contact, Observation
from tracker.touches.finger cimport Finger
from tracker.touches.sighting cimport Sighting

cdef dict COLUMNS

cdef class Cues:
    cdef float[:, ::1] _table
    cdef Observation _observation
    cdef Py_ssize_t _row
    cdef double _step_s

    @cython.locals(column=Py_ssize_t)
    cdef _put(self, str name, double value)

cdef double _versus(double one, double other)
cdef double _squashed(double value)
cdef double _within(double mm2, double reach_mm)
cdef double _stretched_along(Contact contact, double complex way)
