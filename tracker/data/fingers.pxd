import cython

cdef class Candidate:
    cdef public double complex centre_px, peak_px, stretch, behind
    cdef public double spread, strength, height, rise, log_pressure, shape, fingertip, palm, end

@cython.locals(cells="const float[::1]", at=Py_ssize_t, each=Candidate)
cpdef list candidates_of(bytes table)

cdef class Contact:
    cdef public Candidate candidate
    cdef public double complex centre_mm, peak_mm, twin_mm
    cdef public double trust, score, log_ratio
    cdef public bint is_faint

cdef class Observation:
    cdef public object camera
    cdef public double t
    cdef public list[Contact] contacts
    cdef public object grid
    cdef public double familiarity, usual_spread, usual_height
    cdef public object lasting

cdef class Verdict:
    cdef public object contact, decision, id, seen, sighting, odds, cues

cdef class Track:
    cdef public object id, state
    cdef public double complex position_mm
    cdef public double t
    cdef public double complex velocity_mm_s
    cdef public double spread_mm2
    cdef public double complex stretch_mm2
    cdef public tuple cameras
    cdef public bint cancelled
