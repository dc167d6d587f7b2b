from tracker.data.fingers cimport Contact
