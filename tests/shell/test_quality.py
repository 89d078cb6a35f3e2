"""These tests check how the quality governor lowers the scenery's detail under load."""

import numpy as np

from game.shell.quality import FRAME_S, QualityGovernor


def coarseness_per_frame(cost_at, seconds):
    """Return the coarseness of each frame, on a machine whose frames cost `cost_at(coarseness, time)`."""
    governor, time_s, history = QualityGovernor(), 0.0, []
    while time_s < seconds:
        cost_s = cost_at(governor.coarseness, time_s)
        governor.record(cost_s)
        time_s += max(cost_s, FRAME_S)
        history.append(governor.coarseness)
    return np.array(history)


def test_scenery_coarsens_under_load_and_recovers():
    history = coarseness_per_frame(lambda coarseness, time_s: 0.03 / (1 + coarseness) if time_s < 10 else 0.004, 30)
    assert (history.max(), history[-1]) == (1, 0)


def test_a_stall_does_not_coarsen_it_and_a_borderline_machine_does_not_flicker():
    assert not coarseness_per_frame(lambda _, time_s: 2.0 if 5 < time_s < 5.02 else 0.004, 20).any()
    assert (
        np.count_nonzero(np.diff(coarseness_per_frame(lambda coarseness, _: 0.008 if coarseness else 0.018, 600))) <= 7
    )
