# `android/install` puts this into /data/system/devices/idc/. In an image it goes into /vendor/usr/idc/.

touch.deviceType = touchScreen

# Positions are in the panel's natural orientation, and Android turns them with the display.
touch.orientationAware = 1

# It belongs to the built-in display, and a touch wakes that: up to Android 11, and with the last line from 14.
device.internal = 1
touch.wake = 1
touch.enableForInactiveViewport = 1
