"""Finding, proving and timing the devices that could run the kernels, and choosing one."""
