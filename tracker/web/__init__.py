"""The page that shows what the cameras see, and calibrates."""
