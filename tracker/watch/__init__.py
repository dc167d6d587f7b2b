"""The stage beside tracking: is each camera still where it was calibrated, and can it see?"""
