from tracker.touches.motion cimport Forecast
