"""Frames that come late, twice, in bursts or not at all."""

from training.random_rigs.random import Random

Moments = list[tuple[float, float]]  # when each frame is exposed, and its timestamp


def untidy(random: Random, moments: Moments) -> Moments:
    times = [t for t, _ in moments]
    step_s, often, run = times[1] - times[0], random.scale(0.05, 0.5), random.count(2, 4)
    match random.one_of(("late", "twice", "bursts", "starved")):
        case "late":  # stamped on arrival
            return [(t, t + random.between(0, 0.9) * step_s * random.happens(often)) for t in times]
        case "twice":  # saved at a higher rate than it was filmed
            return [(times[n - 1] if n % run == 1 else t, t) for n, t in enumerate(times)]
        case "bursts":  # a network hands over several at once
            return [(t, t + (run - 1 - n % run) * (step_s - 0.001)) for n, t in enumerate(times)]
    return [(t, t) for n, t in enumerate(times) if n % run == 0 or not random.happens(often)]
