"""Making the PoCL that pip installs work on processors newer than itself, such as AMD's Zen 5.

Its LLVM names them "generic", and its clang refuses that name, so no kernel builds. It has no setting
for the name and no later release, so the name is overwritten in place. That writes into a driver's
memory, so it is done only when no OpenCL device works as it is. A trial launch still decides.

Delete this once pocl-binary-distribution has a release after 3.0: the tests fail when pip brings one.
"""

import ctypes
from typing import Any

import cv2

BUILD = "OpenCL 3.0 PoCL 3.0-rc2  Linux, Release, RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG"
CPU_NAME_AT = 640  # the offset of `llvm_cpu` in that one build's device
UNKNOWN = b"generic"
WITH_AVX2, WITH_AVX512 = b"haswell", b"skx"  # LLVM's names; neither may be longer than the one they replace
CV_CPU_AVX512_SKX = 256  # from OpenCV's cvdef.h


def can_patch(device: Any) -> bool:
    return bool(device.platform.version == BUILD)


def name_the_processor(device: Any) -> None:
    name = ctypes.c_size_t.from_address(device.int_ptr + CPU_NAME_AT).value
    if ctypes.string_at(name) == UNKNOWN:
        known = WITH_AVX512 if cv2.checkHardwareSupport(CV_CPU_AVX512_SKX) else WITH_AVX2
        ctypes.memmove(name, known + b"\0", len(known) + 1)
