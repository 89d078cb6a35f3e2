"""These tests check how the scheduler shares a frame of 1/60 s, on a clock that moves only while a worker runs."""

import pytest

from game.shell.scheduler import Scheduler

FRAME_S = 1 / 60


class SchedulerRig:
    def __init__(self):
        self.now_s = 0.0
        self.log = ""
        self.scheduler = Scheduler(lambda: self.now_s)

    def worker(self, name, slices=1000, slice_s=0.002):
        def work():
            if self.log.count(name) == slices:
                return False
            self.log += name
            self.now_s += slice_s
            return True

        return work


def test_workers_take_turns_and_one_that_ends_leaves_its_time_to_the_others():
    bench = SchedulerRig()
    assert bench.scheduler.run_in_spare_time([bench.worker("a", 2), bench.worker("b")], FRAME_S, awaited=False)
    assert bench.log == "ababbbb"


@pytest.mark.parametrize("slice_s", [0.0001, 0.001, 0.003])
def test_spare_time_is_used_up_but_never_makes_the_frame_late(slice_s):
    bench = SchedulerRig()
    bench.now_s = 0.004
    bench.scheduler.run_in_spare_time([bench.worker("a", slice_s=slice_s)], FRAME_S, awaited=False)
    bench.scheduler.run_if_idle(bench.worker("b", slice_s=slice_s), FRAME_S)
    assert FRAME_S - 0.003 <= bench.now_s <= FRAME_S


def test_after_a_late_frame_each_worker_gets_one_slice_and_optional_work_gets_none():
    bench = SchedulerRig()
    bench.now_s = 0.05
    bench.scheduler.run_in_spare_time([bench.worker("a"), bench.worker("b")], FRAME_S, awaited=False)
    bench.scheduler.run_if_idle(bench.worker("c"), FRAME_S)
    assert bench.log == "ab"


def test_awaited_work_gets_a_whole_frame_however_late_it_is():
    bench = SchedulerRig()
    bench.now_s = 0.05
    bench.scheduler.run_awaited([bench.worker("a")])
    bench.scheduler.run_in_spare_time([bench.worker("b")], FRAME_S, awaited=True)
    assert bench.log == "a" * 9 + "b" * 9


def test_it_reports_when_there_was_nothing_to_do():
    bench = SchedulerRig()
    assert not bench.scheduler.run_awaited([bench.worker("a", slices=0)])
    assert not bench.scheduler.run_awaited([])
