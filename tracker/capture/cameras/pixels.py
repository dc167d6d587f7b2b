"""V4L2's uncompressed formats, as grey."""

import cv2
import numpy as np

from tracker.capture.cameras.node import Mode
from tracker.capture.parts import to_8_bits
from tracker.types import Array

JPEGS = ("MJPG", "JPEG")
DEPTHS = {"Y10": 10, "Y12": 12, "Y14": 14, "Y16": None}  # many a Y16 camera fills only its low bits
# A pixel's bytes, and either the one that is its brightness or OpenCV's conversion.
LUMA = dict.fromkeys(("GREY", "NV12", "NV21", "NV16", "YU12", "YV12"), (1, 0))
LUMA |= {"YUYV": (2, 0), "YVYU": (2, 0), "UYVY": (2, 1)}
COLOUR = {
    "BGR3": (3, cv2.COLOR_BGR2GRAY),
    "RGB3": (3, cv2.COLOR_RGB2GRAY),
    "AR24": (4, cv2.COLOR_BGRA2GRAY),
    "XR24": (4, cv2.COLOR_BGRA2GRAY),
    "BA81": (1, cv2.COLOR_BayerRG2GRAY),
    "GBRG": (1, cv2.COLOR_BayerGR2GRAY),
    "GRBG": (1, cv2.COLOR_BayerGB2GRAY),
    "RGGB": (1, cv2.COLOR_BayerBG2GRAY),
}
READABLE = (*LUMA, *JPEGS, *DEPTHS, *COLOUR)  # the cheapest first


def raw_to_grey(data: bytes, mode: Mode) -> Array | None:
    """Return None if there are too few bytes. Rows may be padded."""
    (width, height), (each, how) = mode.size, LUMA.get(mode.fourcc) or COLOUR.get(mode.fourcc) or (2, 0)
    stride = max(mode.stride, width * each)
    if len(data) < stride * (height - 1) + width * each:
        return None
    if mode.fourcc in DEPTHS:
        deep: Array = np.ndarray((height, width), "<u2", data, strides=(stride, 2))
        return to_8_bits(deep, (1 << bits) - 1) if (bits := DEPTHS[mode.fourcc]) else deep
    pixels: Array = np.ndarray((height, width, each), np.uint8, data, strides=(stride, each, 1))
    if mode.fourcc in COLOUR:
        return np.asarray(cv2.cvtColor(pixels, how))
    return pixels[..., 0] if each == 1 else np.asarray(cv2.extractChannel(pixels, how))
