"""Errors whose message is meant for a person: it names the cause and the remedy."""


class InputError(ValueError):
    """A file, setting or argument is wrong. Commands exit 2."""


class NewerFile(InputError):
    """A later release wrote this file. It cannot be read, and must not be written over."""


class RunError(RuntimeError):
    """Something failed while running. Commands exit 1."""


class DeviceError(RunError):
    """The OpenCL device failed."""


class CameraError(InputError):
    """A camera cannot be used now, and may be later. The message follows the camera's name."""
