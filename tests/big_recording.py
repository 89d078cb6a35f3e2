"""This script measures the time and peak memory to read a generated recording. It can also fuzz, or time frames.

python tests/big_recording.py 250        megabytes, then optionally the number of aircraft
python tests/big_recording.py fuzz 5000
python tests/big_recording.py frames 3000    with this many others that have come and gone
"""

import math
import os
import random
import resource
import statistics
import sys
import tempfile
import time
import warnings
from itertools import pairwise
from pathlib import Path

TESTS = Path(__file__).resolve().parent
sys.path[:0] = [str(TESTS.parent), str(TESTS / "features" / "debrief" / "tacview")]

from game.cli import set_environment

set_environment()


def write(path: Path, megabytes: float, aircraft: int) -> None:
    """Write a recording of aircraft that repeat one orbit, in the nine fields that DCS writes, five times a second."""
    lap = []
    for step in range(200):
        angle = step * math.tau / 200
        east, north = 0.02 * math.sin(angle), 0.015 * math.cos(angle)
        rest = f"|60.5|1.2|{(math.degrees(angle) + 90) % 360:.1f}|{east * 8e4:.2f}|{north * 1e5:.2f}|"
        lap.append(
            [f"{row + 1:x}01,T={east + row / 100:.7f}|{north:.7f}|{3000 + row}{rest}" for row in range(aircraft)]
        )
    with path.open("w") as file:
        file.write("FileType=text/acmi/tacview\nFileVersion=2.2\n0,ReferenceLatitude=42\n")
        file.writelines(f"{row + 1:x}01,Type=Air+FixedWing,Name=F-16C_50\n" for row in range(aircraft))
        step = size = 0
        while size < megabytes * 1e6:
            size += file.write(f"#{step / 5}\n" + "\n".join(lap[step % 200]) + "\n")
            step += 1


def measure(megabytes: float, aircraft: int = 40) -> None:
    from game.features.debrief.tacview.reader import RecordingLoader

    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder) / "big.acmi", megabytes, int(aircraft))
        marks_s = [time.process_time()]
        marks_s += (time.process_time() for _ in RecordingLoader(path).job)
    slices_s = sorted(after - before for before, after in pairwise(marks_s))
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{megabytes:g} MB: {sum(slices_s):.2f} s; slices: median {1000 * slices_s[len(slices_s) // 2]:.1f} ms,",
        f"longest {1000 * slices_s[-1]:.0f} ms; peak {peak_mb:.0f} MB",
    )


def frames(others: int) -> None:
    """Time frames of the benchmark's 100 fighters, alternating between live orbits and a recording of them."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    from game.app import App
    from game.core.jobs import finish
    from game.features.bench.scenes import bench_level
    from game.features.debrief.tacview.reader import read_recording
    from game.features.debrief.tacview.writer import write_recording
    from game.models.built_in import SERFOSS
    from game.optics.screen import Monitor
    from game.shell.game import Game
    from game.shell.launch import open_desktop
    from game.shell.loop import Loop
    from game.ui.view import View
    from game.world.world import World

    level = bench_level(100, "usual", (1920, 1080), 60)
    text = finish(write_recording(World(level), 0, 5, None))
    gone = (f"f{row:05x},T=0|0|900,Type=Air+FixedWing,Name=F-16C\n-f{row:05x}\n" for row in range(others))
    worlds = World(level), World(level, read_recording((text + "".join(gone)).encode()).motion)
    game, costs_s = Game(level, Monitor()), ([], [])
    with open_desktop(game, App()) as desktop:
        desktop.open(View(SERFOSS, 60), (1920, 1080))
        loop = Loop(desktop)
        for turn in range(8):
            game.show(worlds[turn % 2], 0)
            loop.frame(0, [])
            loop.use_spare_time(math.inf)
            for number in range(40):
                game.camera_control.look(0.2 * math.cos(number / 5), 0)
                start_s = time.process_time()
                loop.frame(1 / 60, [])
                costs_s[turn % 2].append(time.process_time() - start_s)
    orbiting_ms, recorded_ms = (1000 * statistics.median(each) for each in costs_s)
    print(f"{orbiting_ms:.2f} ms orbiting, {recorded_ms:.2f} ms recorded: {recorded_ms / orbiting_ms:.2f} times")


def fuzz(count: int) -> None:
    from test_acmi_files import mangled, plays_or_is_refused

    warnings.simplefilter("error")
    played, longest_s = 0, 0.0
    for seed in range(1000, 1000 + count):
        start_s = time.process_time()
        try:
            played += plays_or_is_refused(mangled(random.Random(seed)))
        except Exception as error:
            print(f"seed {seed}: {error!r}")
        longest_s = max(longest_s, time.process_time() - start_s)
    print(f"{played} of {count} played. The slowest took {longest_s:.2f} s.")


if __name__ == "__main__":
    if other := {"fuzz": fuzz, "frames": frames}.get(sys.argv[1]):
        other(int(sys.argv[2]))
    else:
        measure(*map(float, sys.argv[1:]))
