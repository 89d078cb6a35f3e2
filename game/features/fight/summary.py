"""This module puts a finished fight into words: who won and why, and how well the player kept sight of the bandit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Bools, Floats, true_runs
from ...core.formatting import clock_text
from ...core.units import range_text
from ...shell.clock import STEP_S
from ...visibility.phrases import BACKGROUND_PHRASES, CAUSE_PHRASES
from ...visibility.verdict import MIN_LOSS_S
from .duel import BANDIT, PLAYER, Duel, FightOutcome
from .logbook import Logbook
from .merges import Merge
from .padlock import UnseenCause
from .practice import AID_LEVELS, MIN_PRACTICE_S, next_change_text

_TRACK_SAMPLES = 600


@dataclass(frozen=True)
class FightSummary:
    """Holds the text and the ground tracks that the page at the end of a fight shows."""

    title: str
    won: bool | None  # This is None for a draw.
    why: str  # This says how the fight ended.
    sight: str  # This says how well the player kept sight.
    progress: str  # This gives the player's score, and what has become of the practice aids.
    small_print: str
    tracks_m: Floats  # This is (2, samples, 2): the player then the bandit, each as east and north.
    seen: Bools  # This is True at each sample where the player could see the bandit.


def matchup_text(merge: Merge, duel: Duel) -> str:
    """Return the two aircraft types and the bandit's skill as a phrase."""
    player, bandit = (duel.motion.fleet.airframe(side).name for side in (PLAYER, BANDIT))
    return f"{player} against {merge.skill} {bandit}"


def outcome_title(outcome: FightOutcome) -> str:
    if outcome.cause == "knock it off":
        return "Knocked off"
    return {PLAYER: "You won", BANDIT: "You lost", None: "A draw"}[outcome.winner]


def summarise_fight(
    duel: Duel,
    outcome: FightOutcome,
    merge: Merge,
    causes: Sequence[UnseenCause | None],
    model_name: str,
    progress: str,
) -> FightSummary:
    """Summarise a fight. `causes` gives, for each time step, why the bandit was not seen, or None if he was."""
    steps = np.linspace(0, len(causes), _TRACK_SAMPLES).round().astype(int)
    ground = BACKGROUND_PHRASES[merge.surface]
    return FightSummary(
        title=outcome_title(outcome),
        won=None if outcome.winner is None else outcome.winner == PLAYER,
        why=_ending_text(duel, outcome),
        sight=sight_text(causes),
        progress=progress,
        small_print=f"{matchup_text(merge, duel)}, {ground}, seed {merge.seed}. {model_name}.",
        tracks_m=np.array(
            [[flyer.at(step * STEP_S).position_m[:2] for step in steps.tolist()] for flyer in duel.aircraft]
        ),
        seen=np.array([cause is None for cause in causes])[np.maximum(steps - 1, 0)],
    )


def _ending_text(duel: Duel, outcome: FightOutcome) -> str:
    when = f"after {clock_text(duel.time_s)}"
    if outcome.cause == "guns" and outcome.winner is not None:
        who = "You held his" if outcome.winner == PLAYER else "He held your"
        return f"{who} rear quarter inside {range_text(duel.gun_range_m[outcome.winner])} for three seconds, {when}."
    if outcome.cause == "ground":
        return f"{ {PLAYER: 'He', BANDIT: 'You', None: 'You both'}[outcome.winner] } hit the ground {when}."
    if outcome.cause == "parting":
        return f"You were too far apart to fight on, {when}."
    if outcome.cause == "knock it off":
        return f"You called the fight off {when}."
    return f"The fuel ran low {when}, with neither of you behind the other."


def progress_text(merge: Merge, logbook: Logbook, aid_level_before: int, length_s: float) -> str:
    """Return sentences that give the player's score and, after practice, the aids of the next fight."""
    text = f"Against the {merge.skill}: {logbook.score(merge.skill)}."
    if not merge.practice:
        return text
    aids = AID_LEVELS[logbook.aid_level].description
    if logbook.aid_level < aid_level_before:
        return f"{text} Well kept! Practice now gives {aids}."
    if logbook.aid_level > aid_level_before:
        return f"{text} Practice goes back to {aids}."
    if length_s < MIN_PRACTICE_S:
        return f"{text} That fight was too short to change the aids."
    return f"{text} {next_change_text(logbook.aid_level)}"


def sight_share(causes: Sequence[UnseenCause | None]) -> float:
    """Return the share of the time steps in which the player had sight, rounded to the percentage that is shown."""
    return round(causes.count(None) / len(causes), 2)


def sight_text(causes: Sequence[UnseenCause | None]) -> str:
    """Return sentences on how much of the fight the player had sight for, and on the longest loss of it."""
    if all(causes):
        return f"You never had sight of him{_main_cause_text(causes)}"
    first_step = causes.index(None)
    text = f"You had sight for {sight_share(causes):.0%} of the time"
    text += f", first at {clock_text(first_step * STEP_S)}." if first_step * STEP_S >= MIN_LOSS_S else "."
    since_tally = causes[first_step:]
    longest_s = STEP_S * np.diff(true_runs(np.array([*map(bool, since_tally)]))).max(initial=0)
    if longest_s < MIN_LOSS_S:
        return text
    return f"{text} You lost him for up to {longest_s:.0f} s{_main_cause_text(since_tally)}"


def _main_cause_text(causes: Sequence[UnseenCause | None]) -> str:
    """Return the end of a sentence that gives the commonest reason for having no sight."""
    ((cause, _),) = Counter(filter(None, causes)).most_common(1)
    if cause == "elsewhere":
        return ", mostly because you were looking elsewhere."
    if cause == "cockpit":
        return ", mostly because your own aircraft hid him."
    return f", mostly because he was {CAUSE_PHRASES[cause]}."
