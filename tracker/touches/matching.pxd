cimport cython

from tracker.data.fingers cimport Contact
from tracker.touches.motion cimport Forecast

@cython.locals(low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t)
cdef Py_ssize_t _first_beyond(list[Contact] contacts, double x_mm)
