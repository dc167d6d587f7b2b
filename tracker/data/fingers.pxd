cdef class Candidate:
    cdef public double complex centre_px, stretch
    cdef public double spread, strength, height, log_pressure, shape, fingertip, palm

cdef class Contact:
    cdef public Candidate candidate
    cdef public double complex centre_mm
    cdef public double trust, score

cdef class Observation:
    cdef public object camera
    cdef public double t
    cdef public list[Contact] contacts
    cdef public object grid

cdef class Track:
    cdef public object id, state
    cdef public double complex position_mm
    cdef public double t
    cdef public double complex velocity_mm_s
    cdef public double spread_mm2
    cdef public double complex stretch_mm2
    cdef public tuple cameras
    cdef public bint cancelled
