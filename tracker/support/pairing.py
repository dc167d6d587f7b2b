"""The best pairs, where few are possible. SciPy's solver would add 45 MB to each daemon."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping

ROUNDING = 1e-9


def best_pairs(gains: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """Return a column for some rows, no two alike, so that the sum of their gains is the highest."""
    options = defaultdict[int, dict[int, float]](dict)
    for (row, column), gain in gains.items():
        options[row][column] = gain
    columns: dict[int, int] = {}
    rows: dict[int, int] = {}
    for new in options:
        end, taker = _best_chain(new, options, rows)
        if end in rows:
            del columns[rows[end]]
        while end is not None:
            rows[end] = row = taker[end]
            freed, columns[row] = columns.get(row), end
            end = freed
    return columns


def _best_chain(
    new: int, options: Mapping[int, Mapping[int, float]], rows: Mapping[int, int]
) -> tuple[int | None, dict[int, int]]:
    """The new row takes a column, whose row takes another, and so on. Return the last, and the takers."""
    totals: dict[int, float] = {}  # by column: the chain's gain, once its earlier row has gone without
    taker, waiting = dict[int, int](), deque([(new, 0.0)])
    while waiting:
        row, so_far = waiting.popleft()
        for column, gain in options[row].items():
            total = so_far + gain - (options[rows[column]][column] if column in rows else 0)
            if rows.get(column) != row and total > totals.get(column, -math.inf) + ROUNDING:
                totals[column], taker[column] = total, row
                if column in rows:
                    waiting.append((rows[column], total))
    return max((each for each in totals if totals[each] > 0), key=totals.__getitem__, default=None), taker
