"""What the fairness findings say, in whichever format they are shown."""

from collections.abc import Iterator, Mapping, Sequence

from ...core.formatting import join_with_and
from ...optics.displays import DISPLAYS
from ...optics.settings import monitor_text, size_and_distance_text
from ...visibility.phrases import BEHIND, HAZE, VIEWS, reach_text
from ...world.weather import visibility_text
from .plan import Plan, PlayerSetup, Viewpoint
from .result import FairnessResult

TASK_NAMES = ("detection", "aspect")
_EVEN = 0.05  # a spread under this favours nobody
_MOST_SHOWN = 9.99


def in_rank(outcomes: Sequence[FairnessResult]) -> list[FairnessResult]:
    return sorted(outcomes, key=lambda outcome: outcome.worst.size)


def size_text(size: float, sign: str = "") -> str:
    """
    >>> size_text(0.124), size_text(0.124, "+"), size_text(-0.004, "+"), size_text(-0.2, "+"), size_text(31, "+")
    ('12%', '+12%', '0%', '-20%', '>+999%')
    """
    percent = round(100 * min(size, _MOST_SHOWN))
    return f"{'>' * (size > _MOST_SHOWN)}{percent:{sign}}%" if percent else "0%"


def headline(outcomes: Sequence[FairnessResult]) -> str:
    best = in_rank(outcomes)[0]
    lead = f"The model {best.model.name}" if best.model.id == "none" else best.model.name
    where = f"a real eye {judged_backgrounds_text(best.plan)}"
    if len(outcomes) == 1:
        return f"{lead} is at worst {size_text(best.worst.size)} from {where}."
    return f"{lead} stays nearest to {where}: at worst {size_text(best.worst.size)} off."


def verdict(outcomes: Sequence[FairnessResult]) -> list[str]:
    best = in_rank(outcomes)[0]
    safest = min(in_rank(outcomes), key=lambda outcome: outcome.gain.size)
    said = [f"{_spread(best)} {_gain(best)}"]
    if safest is not best:
        said.append(
            f"Tricks gain least under {safest.model.name}: {size_text(safest.gain.size, '+')} at most. "
            f"It is at worst {size_text(safest.worst.size)} from a real eye, with a spread of "
            f"{size_text(safest.spread.size)}."
        )
    return said


def failures(outcomes: Sequence[FairnessResult], limits: Mapping[str, float | None]) -> Iterator[str]:
    """`limits` are by the name of the figure that each holds."""
    for outcome in outcomes:
        for figure, explain in (("worst", _worst), ("spread", _spread), ("gain", _gain)):
            size = getattr(outcome, figure).size
            limit = limits[figure]
            if limit is not None and size > limit:
                yield f"{outcome.model.id}: {figure} is {100 * size:g}%, outside {100 * limit:g}%. {explain(outcome)}"


def favoured(outcome: FairnessResult) -> str | None:
    return outcome.spread.seat.display if outcome.spread.size >= _EVEN else None


def conditions(outcomes: Sequence[FairnessResult]) -> dict[str, str]:
    plan = outcomes[0].plan
    real = (
        f"{reach_text(ranges.detect_m)} / {reach_text(ranges.aspect_m)} {BEHIND[background]}"
        for background, ranges in outcomes[0].real.items()
    )
    return {
        "Aircraft": f"{plan.airframe.name} {VIEWS[plan.aspect]}, in standard daylight",
        "Visibility": f"{visibility_text(plan.visibility_m)}, with {HAZE[plan.haze_mode]}",
        "Real pilot": f"Detection / aspect at {join_with_and(list(real))}",
    }


def display_key(plan: Plan) -> dict[str, str]:
    return {
        seat.display: f"{DISPLAYS[seat.display].name}: {seat.screen.size_text}, "
        f"{size_and_distance_text(seat.screen.monitor)}"
        for seat in plan.seats
    }


def view_title(plan: Plan, view: Viewpoint) -> str:
    counted = "" if view.background in plan.judged_backgrounds else " (not counted in Worst or Spread)"
    return f"{BEHIND[view.background].capitalize()}, at {view.fov_deg:g}°{counted}"


def tricks_title(plan: Plan) -> str:
    return f"Tricks, {BEHIND[plan.views[0].background]} at {plan.views[0].fov_deg:g}°"


def judged_backgrounds_text(plan: Plan) -> str:
    return join_with_and([BEHIND[background] for background in plan.judged_backgrounds])


def _seat(seat: PlayerSetup) -> str:
    return f"{seat.display} at {seat.screen.fov_text}"


def _worst(outcome: FairnessResult) -> str:
    _, task, seat = outcome.worst
    share = outcome.shares(seat)[task]
    return f"On {_seat(seat)} {BEHIND[seat.background]}, {TASK_NAMES[task]} is {share:.1%} of a real pilot's range."


def _spread(outcome: FairnessResult) -> str:
    size, task, seat, over = outcome.spread
    if round(size, 2) == 0:
        return "It favours no display here."
    return (
        f"Under it, {_seat(seat)} has {size_text(size)} more {TASK_NAMES[task]} range than {_seat(over)}, "
        f"{BEHIND[seat.background]}."
    )


def _gain(outcome: FairnessResult) -> str:
    size, task, seat, trick = outcome.gain
    if round(size, 2) <= 0:
        return "No trick gains as much as 1%."
    declared = outcome.tricks[seat].declared
    how = {"half_resolution": "halving the resolution", "zoom": "zooming", "lie": "a lie"}[trick]
    if trick == "lie" and declared:
        how = f"declaring {monitor_text(declared)}"
    return f"A player on {_seat(seat)} gains {size_text(size)} in {TASK_NAMES[task]} range by {how}."
