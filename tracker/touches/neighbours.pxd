from tracker.data.fingers cimport Contact
from tracker.touches.motion cimport Forecast

cdef double NEAREST_MM, UNDONE

cdef tuple _ends(Contact contact, double finger_mm2)
cdef Contact _moved(Contact contact, double complex to_mm)
