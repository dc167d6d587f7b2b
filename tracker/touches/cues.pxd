from tracker.data.fingers cimport Contact, Observation
from tracker.touches.finger cimport Finger
from tracker.touches.sighting cimport Sighting

cdef Py_ssize_t SEEN

cdef class Cues:
    cdef object table
    cdef float[:, ::1] _cells
    cdef Observation _observation
    cdef list[Finger] _rivals
    cdef Py_ssize_t _columns, _row, _column
    cdef double _step_s, _newcomers, _noise_grey, _unrest_grey

    cdef of_frame(self, Observation observation, double step_s, double newcomers, list[Finger] rivals)
    cdef write(self, Finger finger, Sighting sighting)
    cdef _looks(self, Contact contact, Sighting sighting)
    cdef _neighbours(self, Finger finger, Contact contact)
    cdef _remains(self, Sighting sighting)
    cdef void _put(self, double value)

cdef double _versus(double one, double other)
cdef double _squashed(double value)
cdef double _within(double mm2, double reach_mm)
cdef double _stretched_along(Contact contact, double complex way)
