"""Looking over the machine: what is plugged in, what is wrong, and what a first config should say."""
