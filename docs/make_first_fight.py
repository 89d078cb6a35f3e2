"""This script remakes levels/first-fight.acmi, a fight in which the program flies both aircraft.

The autopilot's head is scripted. It searches, follows the bandit, and makes a beginner's mistakes to debrief.
"""

import math
import sys
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from game.cli import set_environment

set_environment()

import numpy as np

from game.core.jobs import finish
from game.features.debrief.tacview.writer import STEP_S, PilotView, write_recording
from game.features.fight.computer_pilot import SKILLS
from game.features.fight.duel import BANDIT, PLAYER, Duel
from game.features.fight.merges import Merge
from game.optics.camera import heading_and_pitch_deg
from game.optics.screen import Screen
from game.world.motion.routes import Routes
from game.world.motion.traffic import attitude
from game.world.world import World

MERGE = Merge(skill="rookie", sky="broken", seed=9)
RUN_IN_S = 12  # Both fly straight for this long before the fight, so that the bandit starts out of everyone's sight.
# In each period of the recording, the head points at this yaw and pitch in degrees, and does not follow the bandit.
GLANCES = (
    (0, 1.5, 0, 3),  # The pilot searches to each side.
    (1.5, 3, -20, 5),
    (3, 4.5, 20, 5),
    (23, 28, 0, 5),  # The pilot does not turn to watch the bandit pass.
    (36, 38.5, 0, -30),  # The pilot reads the gauges.
)
HEAD_LAG_S = 0.25
MAX_YAW_DEG = 150
MIN_PITCH_DEG = -8  # The pilot does not follow the bandit down into the cockpit.


def head_views(motion, end_s):
    """Return where the autopilot looks at each step of the recording, on the default screen."""
    screen = Screen()
    height_deg = 2 * math.degrees(math.atan2(screen.height_px / 2, screen.focal_px))
    head_deg = np.zeros(2)
    views = []
    for time_s in np.arange(0, RUN_IN_S + end_s + STEP_S, STEP_S).tolist():
        traffic = motion.at(min(time_s - RUN_IN_S, end_s))
        offset_m = traffic.position_m[BANDIT] - traffic.position_m[PLAYER]
        bearing_deg, pitch_deg = heading_and_pitch_deg(traffic.axes[PLAYER] @ offset_m)
        at_bandit = np.clip((bearing_deg + 180) % 360 - 180, -MAX_YAW_DEG, MAX_YAW_DEG), max(pitch_deg, MIN_PITCH_DEG)
        goal_deg = next((angles for from_s, to_s, *angles in GLANCES if from_s <= time_s < to_s), at_bandit)
        head_deg += (goal_deg - head_deg) * STEP_S / HEAD_LAG_S
        axes = attitude(*np.radians(head_deg))
        views.append(PilotView(time_s - RUN_IN_S, axes, screen.fov_deg, height_deg, height_deg / 2))
    return views


def first_fight(merge=MERGE):
    level = replace(merge.level(), names=("Autopilot", "Bandit"))
    duel = Duel(Routes(level), SKILLS[merge.skill], merge.seed)
    pilot = duel.create_pilot(PLAYER, SKILLS["veteran"])
    you, bandit = duel.aircraft
    while not duel.outcome:
        duel.step(pilot.stick(you.state, bandit.state))
    title = "A first fight (both aircraft flown by Tally)"
    views = head_views(duel.motion, duel.time_s)
    return finish(write_recording(World(level, duel.motion), -RUN_IN_S, duel.time_s, PLAYER, title, views))


if __name__ == "__main__":
    (ROOT / "levels" / "first-fight.acmi").write_bytes(first_fight().encode())
