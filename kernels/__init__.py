"""OpenCL C sources, installed as `tracker.kernels`."""
