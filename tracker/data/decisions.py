"""The states of a finger. `touches/decision.py` holds the changes between them, and their reasons."""

from enum import StrEnum
from typing import NamedTuple


class Phase(StrEnum):
    """Only DOWN is a touch. `docs/finger-states.md` draws them."""

    DOWN = "down"
    HOVERING = "hovering"
    GONE = "gone"
    PALM = "palm"
    LOST = "lost"
    SCENERY = "scenery"  # it is taken into the background


LIFTED = {Phase.HOVERING, Phase.GONE}  # a touch that ends in any other is cancelled
FOLLOWED = {Phase.DOWN, Phase.HOVERING, Phase.PALM}


class Decision(NamedTuple):
    """A state, and why. The page and the pictures show the reason as it stands."""

    phase: Phase
    reason: str
