"""The stage that judges the cameras: is each there, can it see, and is it where it was calibrated?"""
