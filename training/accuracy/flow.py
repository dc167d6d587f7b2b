"""What optical flow gains on flicks that no hand can make."""

import tempfile
from collections.abc import Iterator

from tracker import Tracker
from tracker.simulator.table import Simulator

SPEEDS_MM_S = (500, 750, 1000, 1500, 2000)


def ids_of(speed_mm_s: float, optical_flow: bool) -> int:
    """Four fingers each flick 300 mm, from rest to full speed at once."""
    table = Simulator(fps=30)
    for n in range(4):
        x, y = 100 + 140 * n, 100 + 110 * n
        table.press((x, y)).hold(0.3).flick((x + 300, y), speed_mm_s).hold(0.2).lift()
    with tempfile.TemporaryDirectory() as folder:
        config, calibration = table.save_settings(folder)
        config.write_text(f"{config.read_text()}\n[tracking]\noptical_flow = {str(optical_flow).lower()}\n")
        with Tracker.open(config, calibration) as tracker:
            return len({touch.id for frames, t in table.shots() for touch in tracker.process(frames, t)})


def report() -> Iterator[str]:
    yield f"| Speed, mm/s | {' | '.join(map(str, SPEEDS_MM_S))} |"
    yield "|---|" + "--:|" * len(SPEEDS_MM_S)
    for name, optical_flow in (("by default", False), ("with `optical_flow = true`", True)):
        yield f"| Ids, {name} | {' | '.join(str(ids_of(each, optical_flow)) for each in SPEEDS_MM_S)} |"
