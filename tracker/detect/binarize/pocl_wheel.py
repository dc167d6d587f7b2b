"""Making the PoCL that pip installs work on processors newer than itself, such as AMD's Zen 5.

Its LLVM names them "generic", and its clang refuses that name, so no kernel builds. It has no setting
for the name and no later release, so the name is overwritten in place. That writes into a driver's
memory, so it is done only when no OpenCL device works as it is. A trial launch still decides.
"""

import ctypes
from typing import Any

BUILD = "OpenCL 3.0 PoCL 3.0-rc2  Linux, Release, RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG"
CPU_NAME_AT = 640  # the offset of `llvm_cpu` in that one build's device
UNKNOWN, KNOWN = b"generic", b"haswell"  # of one length


def can_patch(device: Any) -> bool:
    return bool(device.platform.version == BUILD)


def name_the_processor(device: Any) -> None:
    name = ctypes.c_size_t.from_address(device.int_ptr + CPU_NAME_AT).value
    if ctypes.string_at(name) == UNKNOWN:
        ctypes.memmove(name, KNOWN, len(KNOWN))
