from tracker.data.fingers cimport Track
from tracker.touches.one_euro cimport OneEuro

cdef double CREEP_MM_S, SETTLE_MM_S, OUTLINE_S, DEGREES

cdef class _Smoothed:
    cdef Track track
    cdef OneEuro place
    cdef double spread_mm2
    cdef double complex stretch_mm2, lead_mm

cdef class Smoother:
    cdef tuple _cutoffs
    cdef double _lead_s, _width_mm, _height_mm
    cdef dict[object, _Smoothed] _down

    cdef _update(self, _Smoothed smoothed, Track track)
    cdef _touch(self, _Smoothed smoothed)
