"""For your own tests: a board with no hardware, and a table with no cameras. See `docs/python.md`."""

from tracker.output.mock_board import BoardEvent, MockBoard
from tracker.simulator.script import Stroke
from tracker.simulator.table import Simulator

__all__ = ["BoardEvent", "MockBoard", "Simulator", "Stroke"]
