"""From a frame to the peaks that stand out of its background."""
