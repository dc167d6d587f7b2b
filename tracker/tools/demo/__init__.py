"""What `twintouch demo` adds to the simulator: cameras and hands that obey the running tracker."""
