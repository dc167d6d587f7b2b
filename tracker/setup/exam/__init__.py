"""The Test step: an exam of about three minutes, and its certificate."""
