from tracker.touches.finger cimport Finger

cpdef decide(Finger finger, double now, double absorb_after_s)
cdef _what_keeps_it_down(Finger touch, double now)
cdef double BLINK_S, LOST_S, LEFTOVER_S, LEFTOVER_TOUCH_S, DOWN, UP
