"""A simulated table: scripted hands, filmed by simulated cameras."""
