"""Learning where each camera looks, from a finger on known targets."""
