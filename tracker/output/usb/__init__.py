"""This board as a USB touchscreen: the HID reports, the function that sends them, and its gadget."""
