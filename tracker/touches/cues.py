"""What one frame says of one track, as a row for the recurrent network. Each cue is from about -3 to 3."""

from tracker.data.fingers import Contact, Observation
from tracker.touches.finger import Finger
from tracker.touches.hiding import levels_around
from tracker.touches.sighting import Sighting
from tracker.types import Array

# The network's inputs. The first says that the camera had a frame, and serves as the bias.
NAMES = (
    *("stepped", "step", "familiarity", "unrest", "newcomers", "trust", "speed", "signal"),
    *("seen", "new", "score", "shape", "palm", "end"),
    *("pressure", "rise", "glow", "height", "size", "surprise"),
    *("strength step", "height step", "strength trend", "height trend", "size trend"),
    *("beside", "near", "beside a touch", "outshone", "outscored"),
    *("in line", "in its line", "company", "height in company"),
    *("missing", "least left", "most left", "least change", "most change"),
    *("was covered", "beside a palm", "age", "behind it", "ahead of it", "alongside"),
)
COLUMNS = {name: column for column, name in enumerate(NAMES)}


class Cues:
    """Writes those of one camera's frame into each sighting's row of a table. What is not written stays 0."""

    def __init__(self, table: Array, observation: Observation, step_s: float) -> None:
        self._table, self._observation, self._step_s = table, observation, step_s

    def write(self, fingers: list[Finger]) -> list[Sighting]:
        """Return the sightings that have any. A hidden or a settled one adds no evidence."""
        camera, written = self._observation.camera, []
        own: list[Finger] = [each for each in fingers if camera in each.sightings]
        rivals: list[Finger] = [each for each in own if each.id or (each.seen and each.best.score > 0)]
        palms: list[Finger] = [each for each in own if each.palm > 0]
        newcomers = len([each for each in own if not each.has_velocity])
        for finger in own:
            sighting = finger.sightings[camera]
            if not (finger.hidden or sighting.is_settled()):
                written.append(sighting)
                self._row = sighting.row
                self._picture(sighting, newcomers)
                self._neighbours(finger, sighting.contact, rivals)
                self._patches(finger, sighting, palms)
                if sighting.misses:
                    self._remains(sighting)
                else:
                    self._looks(sighting.contact, sighting)
        return written

    def _picture(self, sighting: Sighting, newcomers: float) -> None:
        grid, strength = self._observation.grid, sighting.contact.candidate.strength
        self._put("stepped", 1)
        self._put("step", _versus(self._step_s, 0.03))
        self._put("familiarity", self._observation.familiarity)
        self._put("unrest", _versus(grid.unrest_grey, strength / 4))
        self._put("newcomers", _versus(newcomers, 4))
        self._put("trust", sighting.contact.trust)
        self._put("speed", _versus(abs(sighting.velocity_mm_s), 150))
        self._put("signal", _versus(strength, 15 * grid.noise_grey))

    def _looks(self, contact: Contact, sighting: Sighting) -> None:
        now, before, usual = contact.candidate, sighting.before.candidate, self._observation
        self._put("seen", 1)
        self._put("new", sighting.is_new)
        self._put("score", _squashed(contact.score / 3))
        self._put("shape", _squashed(now.shape / 3))
        self._put("palm", _squashed(now.palm / 3))
        self._put("end", _squashed(now.end / 3))
        self._put("pressure", _squashed(contact.log_ratio))
        self._put("rise", _squashed(now.rise / now.strength))
        self._put("glow", _squashed(now.height / now.strength / 3))
        self._put("height", _versus(now.height, usual.usual_height) * (usual.usual_height > 0))
        self._put("size", _versus(now.spread, usual.usual_spread))
        self._put("surprise", _versus(sighting.surprise_mm, 3))
        self._put("strength step", 2 * _versus(now.strength, before.strength))
        self._put("height step", _squashed(3 * (now.height - before.height) / before.strength))
        self._put("strength trend", 2 * _versus(now.strength, sighting.strength))
        self._put("height trend", _squashed(2 * (now.height - sighting.height) / sighting.strength))
        self._put("size trend", 2 * _versus(now.spread, sighting.spread))

    def _neighbours(self, finger: Finger, contact: Contact, rivals: list[Finger]) -> None:
        """A touch explains the light near it. The other touches of a hand show how bright one of them is."""
        nearest, nearest_mm2, touch_mm2, company, heights = contact, 1e6, 1e6, 0.0, 0.0
        for rival in rivals:
            if rival is not finger:
                off_mm = rival.position_mm - contact.centre_mm
                if (mm2 := off_mm.real**2 + off_mm.imag**2) < nearest_mm2:
                    nearest, nearest_mm2 = rival.best, mm2
                if rival.id:
                    share, touch_mm2 = _within(mm2, 130), min(touch_mm2, mm2)
                    company, heights = company + share, heights + share * rival.best.candidate.height
        near = 2 * _within(nearest_mm2, 35)
        self._put("beside", 4 * _within(nearest_mm2, 14))
        self._put("near", near)
        self._put("beside a touch", 3 * _within(touch_mm2, 20))
        self._put("outshone", near * _versus(nearest.candidate.strength, contact.candidate.strength))
        self._put("outscored", near * _squashed((nearest.score - contact.score) / 6))
        way = contact.centre_mm - nearest.centre_mm  # two peaks of one ridge are stretched towards each other
        self._put("in line", 2 * near * _stretched_along(contact, way))
        self._put("in its line", 2 * near * _stretched_along(nearest, way))
        ahead, own, its = (
            way.conjugate() / (abs(way) + 1e-6),
            contact.candidate.behind,
            nearest.candidate.behind,
        )
        self._put("behind it", 2 * near * (its * ahead).real)  # as a joint is, and a neighbour's tip is not
        self._put("ahead of it", -2 * near * (own * ahead).real)
        self._put("alongside", 2 * near * (own * its.conjugate()).real)
        self._put("company", _squashed(company))
        self._put(
            "height in company", 2 * min(company, 1) * _versus(contact.candidate.height * company, heights)
        )

    def _patches(self, finger: Finger, sighting: Sighting, palms: list[Finger]) -> None:
        """A palm or a thing explains the light at its rim, and what it leaves as it lifts."""
        nearest_mm2 = min(
            [abs(each.position_mm - finger.position_mm) ** 2 for each in palms if each is not finger],
            default=1e6,
        )
        self._put("was covered", _squashed(2 * sighting.covered))
        self._put("beside a palm", 2 * _within(nearest_mm2, 30))
        self._put("age", _versus(self._observation.t - sighting.born_at, 0.3))

    def _remains(self, sighting: Sighting) -> None:
        """Whether it has left, or lies under a palm."""
        centre_px, strength = sighting.contact.candidate.centre_px, sighting.strength
        levels = levels_around(self._observation.grid, centre_px)
        before = levels_around(sighting.grid, centre_px)
        changes = [now - then for now, then in zip(levels, before, strict=True)]
        self._put("missing", 2 + _versus(self._observation.t - sighting.t, 0.1))
        self._put("least left", _squashed(min(levels) / strength))
        self._put("most left", _squashed(max(levels) / strength))
        self._put("least change", _squashed(min(changes) / strength))
        self._put("most change", _squashed(max(changes) / strength))

    def _put(self, name: str, value: float) -> None:
        column = COLUMNS[name]
        self._table[self._row, column] = value


def _stretched_along(contact: Contact, way: complex) -> float:
    """From 1 for an outline that is a line along this way, to -1 for one across it."""
    candidate = contact.candidate
    return (candidate.stretch.conjugate() * way * way).real / (abs(candidate.spread * way * way) + 1e-6)


def _within(mm2: float, reach_mm: float) -> float:
    """From 1 to 0, as a squared distance passes this reach."""
    return 1 / (1 + (mm2 / reach_mm**2) ** 2)


def _versus(one: float, other: float) -> float:
    """Compare two sizes. Near equality it is the log of their ratio, at a fraction of the cost."""
    return 2 * (one - other) / (abs(one) + abs(other) + 1e-9)


def _squashed(value: float) -> float:
    return value / (1 + abs(value) / 4)
