"""What is used beside the tracker: the benchmark, the doctor, the simulator and pictures."""
