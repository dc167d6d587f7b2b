"""picamera2 0.3 as its source behaves, in front of two IMX219s and a USB camera."""

import json
import os
import time
from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace

import numpy as np


def modes(*rows):
    keys = ("size", "bit_depth", "fps", "crop_limits")
    return [dict(zip(keys, row, strict=True)) for row in rows]


IMX219 = modes(
    *(
        (size, bits, fps * (2 if bits == 8 and size[0] == 1640 else 1), crop)
        for bits in (10, 8)
        for size, fps, crop in (
            ((640, 480), 120, (1000, 752, 1280, 960)),
            ((1640, 1232), 41.85, (0, 0, 3280, 2464)),
            ((1920, 1080), 47.57, (680, 692, 1920, 1080)),
            ((3280, 2464), 21.19, (0, 0, 3280, 2464)),
        )
    )
)
IMX708 = modes(
    ((1536, 864), 10, 120.13, (768, 432, 3072, 1728)),
    ((2304, 1296), 10, 56.03, (0, 0, 4608, 2592)),
    ((4608, 2592), 10, 14.35, (0, 0, 4608, 2592)),
)


class Picamera2:
    """It has padded rows, few buffers, jobs that can time out, and typed controls."""

    loose, fails_at, tuning, sensor_modes = False, None, None, IMX219

    @classmethod
    def global_camera_info(cls):
        if not cls.tuning:  # libcamera reads it once, as it starts
            folders = os.environ["LIBCAMERA_IPA_CONFIG_PATH"].split(":")
            files = [Path(each, "rpi/vc4/imx219.json") for each in folders]
            cls.tuning = json.loads(next(filter(Path.exists, files)).read_text())
        return [{"Id": f"/base/{each}"} for each in ("i2c@88000/imx219@10", "i2c@80000/imx219@10", "usb@0-1")]

    def __init__(self, camera_num):
        notifyme_r, self.notifyme_w = os.pipe()
        self.notifymeread, self.is_open, self._jobs = os.fdopen(notifyme_r, "rb"), False, []
        for step in ("acquire", "configure", "allocate"):
            if self.fails_at == step:
                raise RuntimeError("Camera __init__ sequence did not complete.") from OSError(f"no {step}")
            self.is_open = True
        self.camera_controls = {
            "ExposureTime": (29, 0, 20_000),
            "AnalogueGain": (1.0, 16.0, 1.0),
            "FrameDurationLimits": (33_333, 10**6, 33_333),
            "NoiseReductionMode": (0, 4, 0),
        }
        self.controls, self._free, self._started = {}, 0, False

    def create_video_configuration(self, main, colour_space, buffer_count, controls, sensor=None):
        assert (main["format"], colour_space) == ("YUV420", "sYCC")
        size = tuple(side & ~1 for side in main["size"])
        return {"main": {"size": size}, "controls": controls, "buffers": buffer_count, "sensor": sensor}

    def configure(self, config):
        """It takes the mode that is nearest in size and depth, whatever that crops."""
        sensor = config["sensor"] or {"output_size": config["main"]["size"], "bit_depth": 10}
        self.mode = min(
            self.sensor_modes,
            key=lambda mode: np.abs(
                np.subtract((*mode["size"], mode["bit_depth"]), (*sensor["output_size"], sensor["bit_depth"]))
            ).sum(),
        )
        self.camera_controls["FrameDurationLimits"] = round(1e6 / self.mode["fps"]), 10**6, 33_333
        self._config, self._free = config, config["buffers"]
        self.set_controls(config["controls"])

    def camera_configuration(self):
        return self._config

    def set_controls(self, controls):
        for name, value in controls.items():
            if type(np.ravel(value)[0].item()) is not type(self.camera_controls[name][0]):
                raise RuntimeError(f"{name} has another type")
        self.controls |= controls

    def start(self):
        self._started = True

    def capture_request(self, wait):
        assert wait is False and self._started
        job, (width, height) = Future(), self._config["main"]["size"]
        if self.loose or not self._free:
            self._jobs.append(job)
            return job
        time.sleep(0.01)
        array, stamp = np.full((height * 3 // 2, width + 24), 255, np.uint8), time.monotonic_ns()
        array[:height, :width] = 7
        self._free -= 1
        job.set_result(
            SimpleNamespace(
                make_array={"main": array}.get,
                get_metadata=lambda: {"SensorTimestamp": stamp - 50_000_000},
                release=lambda: setattr(self, "_free", self._free + 1),
            )
        )
        return job

    def wait(self, job, timeout):
        return job.result(timeout)

    def cancel_all_and_flush(self):
        self._jobs = []

    def close(self):
        assert not self._jobs, "closing would wait for ever"
        if not self.is_open:
            return
        if self.fails_at == "configure":  # its manager does not know it yet
            raise KeyError(0)
        self.is_open = False
        self.notifymeread.close()
        os.close(self.notifyme_w)
        if self.fails_at == "allocate":
            raise AttributeError("allocator")
