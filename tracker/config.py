"""The config file. `config/twintouch.toml` explains each key."""

import os
import re
import socket
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomlkit
from pydantic import (
    AfterValidator,
    Field,
    StrictBool,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from tracker.errors import InputError
from tracker.support.addresses import RIBBON, WEBCAM, listening_address, may_hold_secret, without_secrets
from tracker.support.files import Record, complaints, read_text, within_reason
from tracker.support.words import printable
from tracker.types import MAX_CAMERAS, MAX_SIDE_PX

MODE, CONTROLS = ("size", "fps", "format"), ("exposure_ms", "gain", "focus")  # the keys that a device is told
KEEP_SHARE = 0.6  # of `threshold`: a touch that has started lasts while it stays above this
MISTYPED_URL = re.compile(r"://|^\W*(rtsps?|https?)\W*[:/]/|^[^/]*:[^/]*@|\?.*=", re.IGNORECASE)
A_WEBCAMS = re.compile(
    r"[0-9]{1,3}|[^/\\]+ [^/\\]*(?<!\.\w{3})(?<!\.\w{4})"
)  # a number, or words with no suffix
MOST_BYTES = 256_000  # the example, with all its comments, has 4,000
MOST_DOTS = 500  # in a line. The time and memory that tomllib takes for a dotted key grow with their square
LONGEST_TEXT, LONGEST_FILE_NAME = 2000, 255  # of a value; and Linux's limit on each part of a path, in bytes


def _number(low: float, high: float) -> Any:
    return Field(ge=low, le=high, strict=True)


def _has_area(box: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if box[0] >= box[2] or box[1] >= box[3]:
        raise ValueError("should be [left, top, right, bottom], with left < right and top < bottom")
    return box


def _beside_config(name: str, info: ValidationInfo) -> str:
    path = Path(info.context or "", os.path.expanduser(name))  # noqa: PTH111 - it never raises
    if any(len(os.fsencode(part)) > LONGEST_FILE_NAME for part in path.parts):
        raise ValueError("is too long for the name of a file")
    return str(path)


def _device(name: str, info: ValidationInfo) -> str:
    if name.startswith(RIBBON) and not name.removeprefix(RIBBON).isdecimal():
        raise ValueError(f'should be "{RIBBON}" and the number of a camera')
    if scheme := re.match(r"(rtsps?|https?)://", name, re.IGNORECASE):
        return scheme[0].lower() + name[scheme.end() :]
    if name.startswith((RIBBON, WEBCAM)):
        return name
    if not os.access(path := _beside_config(name, info), os.F_OK) and A_WEBCAMS.fullmatch(name):
        return WEBCAM + name
    if MISTYPED_URL.search(name) and not os.access(path, os.F_OK):  # as a path, it would be shown whole
        raise ValueError("should be a path, or a URL that begins with rtsp:// or http://")
    return path


def _family(name: str) -> str:
    import cv2  # the command line sets up its signals before OpenCV loads

    known = sorted({each[5:].lower() for each in dir(cv2.aruco) if each.startswith("DICT_")})
    if name.lower() not in known:
        raise ValueError(f"should be one of {', '.join(known)}")
    return name.lower()


def _page_address(text: str) -> str:
    if not listening_address(text):
        raise ValueError('should be "PORT" or "HOST:PORT", such as "0.0.0.0:8080"')
    return text


def _as_browsers_say(origin: str) -> str:
    origin = origin.strip().lower()
    if origin in ("null", "file://"):
        return origin
    if not (found := re.fullmatch(r"([a-z][a-z\d+.-]*)://([^/?#*@\s]+)/?", origin)):
        raise ValueError(
            'should be a scheme and a host with no path, such as "https://kiosk.example", or "null"'
        )
    return f"{found[1]}://{found[2]}".removesuffix({"http": ":80", "https": ":443"}.get(found[1], ""))


Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
File = Annotated[Text, Field(pattern=r"^[^\x00]+$"), AfterValidator(_beside_config)]
Device = Annotated[Text, Field(pattern=r"^[^\x00]+$"), AfterValidator(_device)]
Side = Annotated[int, _number(1, MAX_SIDE_PX)]
Share = Annotated[float, _number(0, 1)]
Region = Annotated[tuple[Share, Share, Share, Share], AfterValidator(_has_area)]
WHOLE: Region = (0, 0, 1, 1)
Exposure = Annotated[float, _number(0.1, 1000)]
Gain = Annotated[float, _number(0, 65_535)]
Polarity = Literal["bright", "dark"]
Rotation = Literal[0, 90, 180, 270]
Format = Literal["MJPG", "YUYV", "GREY", "GRBG", "Y10", "Y12", "Y16"]
BackendName = Literal["auto", "opencl", "opencv"]


class Surface(Record):
    """`[surface]`: what the targets span."""

    width_mm: Annotated[float, _number(20, 20_000)] = 940
    height_mm: Annotated[float, _number(20, 20_000)] = 530


class Detection(Record):
    """`[detection]`: what a fingertip looks like, and what looks for it."""

    polarity: Polarity = "bright"
    backend: BackendName = "auto"
    device: Annotated[Text, Field(coerce_numbers_to_str=True)] | None = None
    threshold: Annotated[float, _number(0.5, 255)] | None = None
    finger_mm: Annotated[float, _number(3, 40)] = 11
    lesson: File | None = None


class Background(Record):
    """`[background]`: how the empty view is learnt."""

    model: Literal["adaptive", "mean", "window", "median"] = "adaptive"
    window_s: Annotated[float, _number(0.5, 3600)] = 8
    samples: Annotated[int, _number(3, 100_000)] = 16
    absorb_after_s: Annotated[float, _number(1, 1e7)] = 600


class Tracking(Record):
    """`[tracking]`: smoothing, prediction and realigning."""

    min_cutoff_hz: Annotated[float, _number(0.01, 1000)] = 1
    beta: Annotated[float, _number(0, 100)] = 0.7
    predict_ms: Annotated[float, _number(0, 50)] = 0
    optical_flow: StrictBool = False
    realign: StrictBool = True


class Markers(Record):
    """`[markers]`: the printed tags under objects."""

    family: Annotated[Text, AfterValidator(_family)]
    size_mm: Annotated[float, _number(10, 500)]


USUAL_TAGS = Markers.model_construct(family="4x4_50", size_mm=48.0)  # of the simulator and the sheet


class Blobs(Record):
    """`[blobs]`: things with no tag."""

    min_mm: Annotated[float, _number(10, 1000)] = 28
    max_mm: Annotated[float, _number(20, 20_000)] = 350

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.min_mm >= self.max_mm:
            raise ValueError("min_mm should be less than max_mm")
        return self


class Targets(Record):
    """`[calibration]`: the columns and rows of targets that the page offers."""

    grid: tuple[Annotated[int, _number(2, 30)], Annotated[int, _number(2, 30)]] = (9, 5)


class Plan(Record):
    """`[plan]`: where `twintouch plan` put the cameras. Only `demo` reads it."""

    columns: Annotated[int, _number(1, MAX_CAMERAS)]
    rows: Annotated[int, _number(1, MAX_CAMERAS)]
    turned: StrictBool = False
    distance_mm: Annotated[float, _number(0.1, 20_000)]
    lens_degrees: Annotated[float, _number(1, 220)]


class Camera(Record):
    """`[[camera]]`: one camera's device and picture."""

    name: Text | None = None
    device: Device | None = None
    size: tuple[Side, Side] = (640, 480)
    fps: Annotated[float, _number(1, 1000)] = 60
    format: Format = "MJPG"
    exposure_ms: Exposure | None = None
    gain: Gain | None = None
    focus: Annotated[float, _number(0, 65_535)] | None = None
    part: Region = WHOLE
    bits: Annotated[int, _number(8, 16)] | None = None
    ignore: tuple[Region, ...] = ()
    flip: StrictBool = False
    rotation: Rotation = 0
    shrink: Literal[1, 2, 4, 8] | None = None
    lens: File | None = None

    @property
    def path(self) -> Path | None:
        """The device, if it is a file of any kind."""
        named = (
            not self.device or self.device.startswith((RIBBON, WEBCAM)) or re.match(r"\w+://", self.device)
        )
        return None if named else Path(self.device or "")

    @property
    def shown_device(self) -> str:
        return without_secrets(self.device or "")

    @property
    def controls(self) -> dict[str, float]:
        """Those settings that are given, and that can change while it streams."""
        return {key: value for key in CONTROLS if (value := getattr(self, key)) is not None}


_UNLISTED = Camera()


class Output(Record):
    """`[output]`: where touches go."""

    targets: list[Text] = Field(default_factory=list)
    baud: Annotated[int, _number(9600, 12_000_000)] = 115_200
    display_rotation: Rotation = 0
    region: Region = WHOLE
    origins: tuple[Annotated[str, AfterValidator(_as_browsers_say)], ...] = ()
    tuio_blobs: StrictBool | None = None


class Daemon(Record):
    """`[daemon]`: what it is called, where its page is, and what is kept for a bug report."""

    name: Annotated[str, Field(max_length=100)] | None = None
    web: Annotated[Text, Field(coerce_numbers_to_str=True), AfterValidator(_page_address)] | None = None
    keep_last_s: Annotated[float, _number(0, 600)] = 0
    keep_at_most_mb: Annotated[float, _number(1, 100_000)] = 200

    @property
    def shown_name(self) -> str:
        return self.name or socket.gethostname()


class Config(Record):
    """The whole file."""

    surface: Surface = Surface()
    detection: Detection = Detection()
    background: Background = Background()
    tracking: Tracking = Tracking()
    markers: Markers | None = None
    blobs: Blobs | None = None
    calibration: Targets = Targets()
    plan: Plan | None = None
    camera: list[Camera] = Field(default_factory=list, max_length=MAX_CAMERAS)
    output: Output = Output()
    daemon: Daemon = Daemon()

    @field_validator("camera", mode="before")
    @classmethod
    def _double_brackets(cls, value: object) -> object:
        if isinstance(value, dict):
            raise ValueError("write [[camera]], in double brackets, once for each camera")
        return value

    @property
    def display(self) -> Surface:
        """The size of the part of the surface that the outputs span."""
        (left, top, right, bottom), whole = self.output.region, self.surface
        size = {"width_mm": whole.width_mm * (right - left), "height_mm": whole.height_mm * (bottom - top)}
        return whole.model_copy(update=size)

    def camera_at(self, index: int) -> Camera:
        return self.camera[index] if index < len(self.camera) else _UNLISTED

    def camera_name(self, index: int) -> str:
        return printable(self.camera_at(index).name or str(index + 1))

    def controls_of(self, index: int) -> dict[str, float]:
        """Return what a camera's device is told. The halves of a stereo module need say it only once."""
        own = self.camera_at(index)
        halves = [
            each for each in self.camera if each.device == own.device and WHOLE not in (each.part, own.part)
        ]
        return {key: value for each in (*halves, own) for key, value in each.controls.items()}

    def with_targets(self, targets: Sequence[str]) -> "Config":
        return self.with_output(targets=list(targets))

    def with_output(self, **changes: object) -> "Config":
        return self.model_copy(update={"output": self.output.model_copy(update=changes)})

    def with_detection(self, **changes: object) -> "Config":
        return self.model_copy(update={"detection": self.detection.model_copy(update=changes)})

    def with_backend(self, backend: str | None, device: str | None = None) -> "Config":
        """Return this config with the choices of a flag or an argument, where one is given."""
        given = {key: value for key, value in (("backend", backend), ("device", device)) if value}
        try:
            detection = Detection.model_validate(self.detection.model_dump(exclude_unset=True) | given)
        except ValidationError as error:
            raise InputError(complaints(error, Detection)[0]) from error
        return self.model_copy(update={"detection": detection})

    def to_toml(self) -> bytes:
        """Return the keys that were given, with no secret. The file itself may have one in any comment."""
        tables = self.model_dump(mode="json", exclude_unset=True, exclude_none=True, warnings=False)
        tables.get("detection", {}).pop("lesson", None)  # a copy of it lies beside the calibration's
        for table, camera in zip(tables.get("camera", ()), self.camera, strict=True):
            if camera.device:
                table["device"] = camera.shown_device
        if targets := self.output.targets:
            tables["output"] = tables.get("output", {}) | {
                "targets": [without_secrets(each) if may_hold_secret(each) else each for each in targets]
            }
        return tomlkit.dumps(tables).encode(errors="replace")


def load_config(path: Path | None) -> Config:
    return parse_config(read_text(path, "config", MOST_BYTES), path) if path else Config()


def parse_config(text: str, path: Path) -> Config:
    if any(line.count(".") > MOST_DOTS for line in text.split("\n")):
        raise InputError(f"The config {path} has a line with over {MOST_DOTS} dots. Is it the right file?")
    try:
        with within_reason(path, "config"):
            tables = tomllib.loads(text)
        return Config.model_validate(tables, context=path.absolute().parent)
    except tomllib.TOMLDecodeError as error:
        remedy = (
            "Put a Windows path in single quotes." if re.search(r'"[A-Z]:\\', text) else "Correct that line."
        )
        raise InputError(f"The config {path} is not valid TOML: {error}. {remedy}") from error
    except ValidationError as error:
        raise InputError("\n  ".join([f"Correct the config {path}:", *complaints(error, Config)])) from error
