"""This script times Tally and its peer in turn on one core, and rewrites the frame times in performance.md.

It runs on Linux, takes about five minutes, and needs what peer_frame.py needs. All times are processor time.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent))

from game.cli import set_environment

set_environment()

from game.core.folders import files_by_id
from game.features.bench.command import LAYOUTS
from game.world.level import DEFAULT_LEVEL

FRAMES = 63  # The camera's sway repeats after this many frames.
FLYING_FRAMES = 120  # The flying camera's weave repeats after this many.
CROWD_FRAMES = 10
CLOSE_SHARE = 0.1  # A case that comes this close to its target, on either side, gets the median of three runs.
MODEL_TARGET = 3
LAYOUT_TARGET = 1.7
MODELS = {f"`{model}`": (f"--model {model}", MODEL_TARGET) for model in ("serfoss", "matched")}
COLUMNS = MODELS | {name: (f"--layout {layout}", LAYOUT_TARGET) for layout, name in LAYOUTS.items()}
# Each crowd has its number of aircraft, its model, and the ratio that it must not fall below.
CROWDS = (1000, "matched", 5.3), (10_000, "none", 14.4), (10_000, "serfoss", 6.2), (10_000, "matched", 4.4)
DEFAULT_LEVEL_TARGET = 7


class Timing(NamedTuple):
    """Holds one case's figures. The ratio is the peer's median time over Tally's."""

    ratio: float
    median_ms: float
    p99_ms: float
    worst_ms: float
    peer_ms: float
    megabytes: float

    def ratio_text(self, target):
        return f"{self.ratio:.1f}×" if self.ratio >= target else f"**{self.ratio:.2f}×, missed**"


def run(script, options):
    """Run a script, and return its JSON output with its peak memory added as `megabytes`."""
    with subprocess.Popen([sys.executable, script, *options.split()], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    print(script.name, options, "".join(output.decode().split()), file=sys.stderr)
    return json.loads(output) | {"megabytes": usage.ru_maxrss * 1024 / 1e6}


def time_peer_ms(aircraft):
    frames = 5 if aircraft > 1000 else 15
    return run(DOCS / "peer_frame.py", f"--aircraft {aircraft} --frames {frames}")["cpu_median_ms"]


def time_case(options, frames, peer_ms, target):
    """Time one `bench` case, and take the median of three runs if it comes close to its target ratio."""

    def once():
        figures = run(DOCS.parent / "run.py", f"bench {options} --frames {frames} --format json")
        times_ms = [figures[f"cpu_{name}_ms"] for name in ("median", "p99", "worst")]
        return Timing(peer_ms / times_ms[0], *times_ms, peer_ms, figures["megabytes"])

    first = once()
    return first if abs(first.ratio / target - 1) > CLOSE_SHARE else statistics.median([first, once(), once()])


def time_scene(options, columns, frames=FRAMES):
    """Time the peer and then one scene in each column, and return the timings by column."""
    peer_ms = time_peer_ms(48)
    return {name: time_case(f"{options} {more}", frames, peer_ms, target) for name, (more, target) in columns.items()}


def table(headings, rows):
    """Return a Markdown table."""
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def tables():
    """Time every case, and return the table of ratios and the table of details as Markdown."""
    scenes = {f"`{level}`": time_scene(level, COLUMNS) for level in files_by_id("level")}
    scenes["`parked`, flying"] = time_scene("parked --fly", COLUMNS, FLYING_FRAMES)
    scenes |= {f"The {case}": time_scene(f"--case {case}", MODELS) for case in ("fight", "hunt")}
    ratios = [
        [scene, *(row[name].ratio_text(target) if name in row else "" for name, (_, target) in COLUMNS.items())]
        for scene, row in scenes.items()
    ]
    targets = ["Target", *(f"{target}×" for _, target in COLUMNS.values())]

    details = [("The default level", scenes[f"`{DEFAULT_LEVEL}`"]["`serfoss`"], DEFAULT_LEVEL_TARGET)]
    peers_ms = {}
    for aircraft, model, target in CROWDS:
        peers_ms[aircraft] = peers_ms.get(aircraft) or time_peer_ms(aircraft)
        timing = time_case(f"--aircraft {aircraft} --model {model}", CROWD_FRAMES, peers_ms[aircraft], target)
        details.append((f"{aircraft:,} aircraft, `{model}`", timing, target))
    for title, names in (("Slowest single view", MODELS.keys()), ("Slowest layout", COLUMNS.keys() - MODELS)):
        cases = [(row[name], scene, name) for scene, row in scenes.items() for name in row if name in names]
        timing, scene, name = min(cases)
        details.append((f"{title}: {scene}, {name}", timing, COLUMNS[name][1]))
    detail_rows = [
        [
            case,
            *(f"{each:.1f}" for each in timing[1:5]),
            f"{timing.megabytes:.0f}",
            timing.ratio_text(target),
            f"{target}×",
        ]
        for case, timing, target in details
    ]
    headings = ["Case", "Median ms", "99th percentile", "Worst ms", "Peer ms", "MB", "Ratio", "Target"]
    return f"{table(['', *COLUMNS], [targets, *ratios])}\n\n{table(headings, detail_rows)}"


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as home:
        os.environ["TALLYSIM_HOME"] = home  # This keeps the user's settings and models out.
        made = tables()
    page = DOCS / "performance.md"
    text = re.sub(r"(?s)(<!-- made -->\n).*(\n<!-- end -->)", rf"\g<1>{made}\g<2>", page.read_text("utf-8"))
    page.write_text(text, "utf-8")
