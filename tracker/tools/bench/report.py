"""A benchmark's figures as tables."""

from collections.abc import Iterator, Mapping

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tracker.tools.bench.timing import Figures

LABELS = {
    "median_ms": "Frames in to wire bytes out, median ms",
    "mean_ms": "Frames in to wire bytes out, mean ms",
    "p99_ms": "  p99",
    "worst_ms": "  worst",
    "cpu_ms": "CPU time of all threads, mean ms",
    "touches": "Touches at the end",
    "objects": "Objects at the end",
    "against_fingers": "As a ratio to the fingers alone",
    "opencv_ms": "OpenCV's detector on the same pictures, mean ms",
    "against_opencv": "As a ratio to that",
    "against_opencv_cpu": "  and in CPU time",
    "down_ms": "From contact to down, ms",
    "up_ms": "From lift to up, ms",
    "peak_mb": "Peak memory, MB",
    "frames_mb": "  of which test frames",
    "floor_ms": "Floor: only the upload, ms",
    "per_frame_buffers_ms": "Baseline: buffers made each frame, ms",
    "stages_ms": "Stages, mean ms",
    "device_ms": "On the device, by its events, mean ms",
    "delay_ms": "From a frame's arrival to its bytes leaving, at 60 fps, median ms",
    "bytes": "Bytes moved a frame",
    "against_chain": "Against the classic chain, at 60 fps",
    "against_chain_jpeg": "The same, decoding included",
    "twintouch_ms": "twintouch, ms",
    "chain_ms": "the chain, ms",
    "times": "times as fast",
    "idle_percent": "An empty table at 60 fps, % of a core",
    "decode_ms": "Decoding, if the cameras send MJPEG, ms",
    "frames": "Frame pairs",
    "first_ms": "Median of the first thousand, ms",
    "last_ms": "Median of the last thousand, ms",
    "growth_mb": "Growth of memory, MB",
    "against_fresh": "At the end, as a ratio to a fresh tracker",
    "capture_ms": "From the frame's timestamp to the tracker, ms",
    "tracking_ms": "Tracking, ms",
    "wire_ms": "From the frame to its last byte, ms",
    "pixels": "Time at ten times the pixels, as a ratio",
    "blobs": "Time at ten times the fingers, as a ratio",
}


def print_table(title: str, results: Mapping[str, Figures]) -> None:
    """`results` has the figures of each back end, by its name."""
    table = Table("", title=Text(title), title_justify="left")
    columns = [dict(_cells(figures)) for figures in results.values()]
    for name in results:
        table.add_column(Text(name), justify="right")
    rows = dict.fromkeys(row for column in columns for row in column)
    keys = [key for key, part in rows if not part]
    for key, part in sorted(rows, key=lambda row: keys.index(row[0])):  # back ends differ in their parts
        label = f"  {LABELS.get(part, part)}" if part else LABELS.get(key, key.capitalize())
        table.add_row(label, *(column.get((key, part), "") for column in columns))
    Console().print(table)


def _cells(figures: Figures) -> Iterator[tuple[tuple[str, str], str]]:
    for key, value in figures.items():
        if not isinstance(value, dict):
            yield (key, ""), str(value)
        elif value:
            yield (key, ""), ""
            yield from (((key, part), str(each)) for part, each in value.items())
