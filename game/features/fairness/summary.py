"""This module words the findings of the fairness report: its headline, verdict, titles and failed checks."""

from collections.abc import Iterator, Mapping, Sequence

from ...core.formatting import join_phrases
from ...documents.text import difference_text
from ...optics.displays import DISPLAYS
from ...optics.settings import monitor_text, size_and_distance_text
from ...visibility.phrases import (
    ASPECT_PHRASES,
    BACKGROUND_PHRASES,
    HAZE_PHRASES,
    other_land_hint,
    threshold_range_text,
)
from ...world.weather import visibility_text
from .plan import FairnessPlan, PlayerSetup, ViewCondition
from .result import FairnessResult

_TASK_NAMES = ("detection", "aspect")
# If the best display's range exceeds the worst's by a smaller fraction, the model is said to favour nobody.
_MIN_FAVOURING_SPREAD = 0.05


def rank_results(results: Sequence[FairnessResult]) -> list[FairnessResult]:
    """Return the results in order of their largest difference from a real pilot's range, with the smallest first."""
    return sorted(results, key=lambda result: result.worst.size)


def headline(results: Sequence[FairnessResult]) -> str:
    """Return the report's first sentence, which names the model that stays nearest to a real pilot."""
    best = rank_results(results)[0]
    lead = f"The model {best.model.name}" if best.model.id == "none" else best.model.name
    where = f"a real pilot {judged_backgrounds_text(best.plan)}"
    if len(results) == 1:
        return f"{lead} is at worst {difference_text(best.worst.size)} from {where}."
    return f"{lead} stays nearest to {where}: at worst {difference_text(best.worst.size)} off."


def verdict(results: Sequence[FairnessResult]) -> list[str]:
    """Return the paragraphs that follow the headline."""
    best = rank_results(results)[0]
    safest = min(rank_results(results), key=lambda result: result.gain.size)
    paragraphs = [f"{_explain_spread(best)} {_explain_gain(best)}"]
    if safest is not best:
        paragraphs.append(
            f"Tricks gain least under {safest.model.name}: {difference_text(safest.gain.size, '+')} at most. "
            f"It is at worst {difference_text(safest.worst.size)} from a real pilot, with a spread of "
            f"{difference_text(safest.spread.size)}."
        )
    return paragraphs


def failed_checks(results: Sequence[FairnessResult], limits: Mapping[str, float | None]) -> Iterator[str]:
    """Yield a message for each figure that is over its limit.

    `limits` has the keys "worst", "spread" and "gain". A limit of None is not checked.
    """
    for result in results:
        for figure, explain in (("worst", _explain_worst), ("spread", _explain_spread), ("gain", _explain_gain)):
            size = getattr(result, figure).size
            limit = limits[figure]
            if limit is not None and size > limit:
                yield f"{result.model.id}: {figure} is {100 * size:g}%, outside {100 * limit:g}%. {explain(result)}"


def favoured_display(result: FairnessResult) -> str | None:
    """Return the id of the display that the model favours most, or None if all displays see about equally far."""
    return result.spread.setup.display if result.spread.size >= _MIN_FAVOURING_SPREAD else None


def conditions(results: Sequence[FairnessResult]) -> dict[str, str]:
    """Return a description of each condition that the models were measured under, by its label."""
    plan = results[0].plan
    real = (
        f"{threshold_range_text(ranges.detect_m)} / {threshold_range_text(ranges.aspect_m)} "
        f"{BACKGROUND_PHRASES[background]}"
        for background, ranges in results[0].real.items()
    )
    hint = "" if plan.chosen_backgrounds else f". {other_land_hint(plan.backgrounds).removesuffix('.')}"
    return {
        "Aircraft": f"{plan.airframe.name} {ASPECT_PHRASES[plan.aspect]}, in standard daylight",
        "Visibility": f"{visibility_text(plan.visibility_m)}, with {HAZE_PHRASES[plan.haze_mode]}",
        "Real pilot": f"Detection / aspect at {join_phrases(list(real))}{hint}",
    }


def display_descriptions(plan: FairnessPlan) -> dict[str, str]:
    """Return the name, resolution, size and distance of each display, by its id."""
    return {
        setup.display: f"{DISPLAYS[setup.display].name}: {setup.screen.size_text}, "
        f"{size_and_distance_text(setup.screen.monitor)}"
        for setup in plan.setups
    }


def view_title(plan: FairnessPlan, view: ViewCondition) -> str:
    counted = "" if view.background in plan.judged_backgrounds else " (not counted in Worst or Spread)"
    return f"{BACKGROUND_PHRASES[view.background].capitalize()}, at {view.fov_deg:g}°{counted}"


def tricks_title(plan: FairnessPlan) -> str:
    return f"Tricks, {BACKGROUND_PHRASES[plan.views[0].background]} at {plan.views[0].fov_deg:g}°"


def judged_backgrounds_text(plan: FairnessPlan) -> str:
    """Return a phrase for the backgrounds that count towards the summary, such as "against the sky"."""
    return join_phrases([BACKGROUND_PHRASES[background] for background in plan.judged_backgrounds])


def _setup_text(setup: PlayerSetup) -> str:
    return f"{setup.display} at {setup.screen.fov_text}"


def _explain_worst(result: FairnessResult) -> str:
    _, task, setup = result.worst
    share = result.shares(setup)[task]
    where = f"{_setup_text(setup)} {BACKGROUND_PHRASES[setup.background]}"
    return f"On {where}, {_TASK_NAMES[task]} is {share:.1%} of a real pilot's range."


def _explain_spread(result: FairnessResult) -> str:
    size, task, setup, over = result.spread
    if round(size, 2) == 0:
        return "It favours no display here."
    return (
        f"Under it, {_setup_text(setup)} has {difference_text(size)} more {_TASK_NAMES[task]} range than "
        f"{_setup_text(over)}, {BACKGROUND_PHRASES[setup.background]}."
    )


def _explain_gain(result: FairnessResult) -> str:
    size, task, setup, trick = result.gain
    if round(size, 2) <= 0:
        return "No trick gains as much as 1%."
    declared = result.tricks[setup].declared
    how = {"half_resolution": "halving the resolution", "zoom": "zooming", "lie": "a lie"}[trick]
    if trick == "lie" and declared:
        how = f"declaring {monitor_text(declared)}"
    return f"A player on {_setup_text(setup)} gains {difference_text(size)} in {_TASK_NAMES[task]} range by {how}."
