"""What is used beside the tracker: the benchmark, the doctor, the demo and pictures."""
