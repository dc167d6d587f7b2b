"""The loop that feeds the pipeline and the outputs, its snapshot, and its health."""
