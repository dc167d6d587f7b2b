import numpy as np

from tracker.touches.recurrence import stepper, trained_recurrence


def test_the_compiled_step_is_numpys(native):
    recurrence = trained_recurrence()
    rows = np.random.default_rng(0).normal(0, 1, (9, len(recurrence.first))).astype(np.float32)
    rows[-1] *= 100
    rows[:, 0] = [1, 0, 1] * 3
    stepped = rows[:, 0] == 1

    (outputs, memory), (right_outputs, right_memory) = stepper(recurrence)(rows), recurrence.step(rows)

    np.testing.assert_allclose(outputs[stepped], right_outputs[stepped], 1e-3, 1e-3)
    np.testing.assert_allclose(memory[:-1], right_memory[:-1], atol=1e-4)
    assert np.isfinite(memory).all()
