from tracker.touches.data cimport Contact
from tracker.touches.motion cimport Forecast
