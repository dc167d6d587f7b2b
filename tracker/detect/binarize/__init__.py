"""From a frame to the few small patches of it that are lit."""
