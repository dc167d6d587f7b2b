import cython

cdef class Holds:
    cdef readonly object untouched
    cdef double complex _origin
    cdef Py_ssize_t _radius, _margin, _width, _height
    cdef const short[:, ::1] _untouched
    cdef const short[:, :, :] _probes

    @cython.locals(down=Py_ssize_t, across=Py_ssize_t, level=Py_ssize_t)
    cdef tuple _surroundings(self, Py_ssize_t top, Py_ssize_t left)

cdef Py_ssize_t _within(Py_ssize_t index, Py_ssize_t count)
