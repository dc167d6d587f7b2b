"""From frames to the candidates in them, in pixels."""
