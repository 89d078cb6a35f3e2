"""This module flies and checks seeded fights between computer pilots, and prints who won.

python tests/fights.py 200
"""

import math
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from game.cli import set_environment

set_environment()

from game.features.fight.computer_pilot import SKILLS
from game.features.fight.duel import BANDIT, PLAYER, Duel
from game.features.fight.merges import MATCH_UPS, Merge
from game.world.motion.routes import Routes

PAIRS = [("ace", "rookie"), ("veteran", "rookie"), ("ace", "veteran")]
# Each pairing is flown from both sides, so that neither pilot has the better aircraft more often.
CASES = list(product(MATCH_UPS, (PLAYER, BANDIT), PAIRS))


def checked_fight(merge, your_skill):
    """Fly and check a fight. Return the finished duel, and the lowest altitude that either aircraft reached."""
    duel = Duel(Routes(merge.level()), SKILLS[merge.skill], merge.seed)
    pilot, (you, bandit) = duel.create_pilot(PLAYER, SKILLS[your_skill]), duel.aircraft
    lowest_m = math.inf
    while not duel.outcome:
        duel.step(pilot.stick(you.state, bandit.state))
        for aircraft in duel.aircraft:
            position_m, _, up, speed_mps, g = aircraft.state
            assert math.isfinite(sum(position_m) + sum(up) + speed_mps), merge
            assert abs(g) <= aircraft.model.performance.most_g + 1e-9, merge
            lowest_m = min(lowest_m, position_m[2])
    assert lowest_m > 0, merge
    return duel, lowest_m


def main(count):
    results, times_s, lowest_m = {pair: Counter() for pair in PAIRS}, [], math.inf
    for seed in range(count):
        match_up, better_side, pair = CASES[seed % len(CASES)]
        yours, his = pair if better_side == PLAYER else pair[::-1]
        duel, low_m = checked_fight(Merge(match_up, his, seed=seed), yours)
        results[pair][{better_side: "won", None: "drew"}.get(duel.outcome.winner, "lost")] += 1
        times_s.append(duel.time_s)
        lowest_m = min(lowest_m, low_m)
    for (better, worse), tally in results.items():
        print(f"{better} against {worse}: won {tally['won']}, drew {tally['drew']}, lost {tally['lost']}")
    print(f"The median fight took {median(times_s):.0f} s, and the lowest that anyone flew was {lowest_m:.0f} m.")
    assert all(tally["won"] > 2 * tally["lost"] for tally in results.values())


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
