# Goes into /vendor/usr/idc/ or /system/usr/idc/. The receiver also works without it.

touch.deviceType = touchScreen

# Positions are in the panel's natural orientation, and Android turns them with the display.
touch.orientationAware = 1

# It belongs to the built-in display, and a touch wakes that.
device.internal = 1
touch.wake = 1
