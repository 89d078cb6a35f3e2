"""This script remakes levels/first-fight.acmi, a fight in which the program flies both aircraft."""

import sys
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from game.cli import set_environment

set_environment()

from game.core.jobs import finish
from game.features.debrief.tacview.writer import write_recording
from game.features.fight.computer_pilot import SKILLS
from game.features.fight.duel import PLAYER, Duel
from game.features.fight.merges import Merge
from game.world.motion.routes import Routes
from game.world.world import World

MERGE = Merge(skill="rookie", sky="broken", seed=9)
RUN_IN_S = 12  # Both fly straight for this long before the fight, so that the bandit starts out of everyone's sight.


def first_fight(merge=MERGE):
    level = replace(merge.level(), names=("Autopilot", "Bandit"))
    duel = Duel(Routes(level), SKILLS[merge.skill], merge.seed)
    pilot, (you, bandit) = duel.create_pilot(PLAYER, SKILLS["veteran"]), duel.aircraft
    while not duel.outcome:
        duel.step(pilot.stick(you.state, bandit.state))
    title = "A first fight (both aircraft flown by Tally)"
    return finish(write_recording(World(level, duel.motion), -RUN_IN_S, duel.time_s, PLAYER, title))


if __name__ == "__main__":
    (ROOT / "levels" / "first-fight.acmi").write_bytes(first_fight().encode())
