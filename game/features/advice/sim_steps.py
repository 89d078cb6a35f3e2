"""This module writes the first part of the advice: what the player should set, in their simulator's own terms."""

from collections.abc import Callable
from operator import attrgetter
from typing import Literal, NamedTuple

from ...models.sims import is_imitation
from ...visibility.phrases import threshold_range_text
from ...visibility.ranges import Ranges
from ...visibility.ranking import MATCH_TOLERANCE
from .sim_advice import MIN_MATCHING_SHARE, Advice
from .sim_settings import BMS_DEFAULT_MAX_FOV_DEG, BMS_FROM_ZERO, BMS_OFF, DCS_1_PIXEL, DCS_2_PIXELS, DCS_OFF
from .sim_text import ranges_text, shares_text

_WIDER_VIEW = "A wide view takes in more sky with each look, but makes aircraft smaller."


class Recommendation(NamedTuple):
    """Holds what the player should do."""

    headline: str
    steps: dict[str, str]  # Each key is a short heading for its text.
    config_lines: tuple[str, ...] = ()  # The last step says where the player should paste these.


def recommendation(advice: Advice, in_game: bool = False) -> Recommendation:
    """Return what to set. `advice.has_recommendation` must be true."""
    if advice.sim.id == "bms":
        return _bms_recommendation(advice)
    if advice.sim.id == "dcs":
        return _dcs_recommendation(advice, in_game)
    return _general_recommendation(advice, in_game)


def needs_screenshot(advice: Advice) -> bool:
    """Return whether only a screenshot can tell how visible an aircraft is in the player's simulator."""
    return is_imitation(advice.sim.model)


def _bms_recommendation(advice: Advice) -> Recommendation:
    see_on, aspect_on = map(shares_text, advice.shares(BMS_FROM_ZERO))
    see_off, aspect_off = map(shares_text, advice.shares(BMS_OFF))
    steps = {
        "Smart Scaling": f"It is a switch in BMS's set-up. With it you see an aircraft at {see_on} of a real pilot's "
        f"range, and read its aspect at {aspect_on}. Without it you get {see_off} and {aspect_off}."
    }
    if advice.best is BMS_OFF:
        headline = "Turn Smart Scaling off. In this view you are nearer to a real pilot without it."
        lines = []
    else:
        headline = "Turn Smart Scaling on, and set its threshold to 0.0."
        steps["Threshold"] = (
            "At the default, 1.0, nothing within a mile is scaled. At 0.0 the whole published curve applies, which "
            "draws an aircraft at a mile 1.5 times its size."
        )
        lines = ["set g_fSmartScalingThreshold 0.0"]
    steps |= _view_steps(advice)
    where = r'Paste into User\Config\Falcon BMS User.cfg, above "LAUNCHER OVERRIDES BEGIN HERE" if it has that line.'
    if advice.advises_fov:
        search_deg = advice.search_fov_deg
        lines.append(f"set g_fDefaultFOV {search_deg:g}")
        if search_deg > BMS_DEFAULT_MAX_FOV_DEG:
            lines.append(f"set g_fMaximumFOV {search_deg:g}")
        if advice.aspect_fov_deg < search_deg:
            lines.append(f"set g_fNarrowFOV {advice.aspect_fov_deg:g}")
            where += " The narrow view is Look Closer: leave that line out to keep its usual zoom."
        where += " Tally assumes that BMS's angles are horizontal."
    if lines:
        steps["Your config file"] = where
    return Recommendation(headline, steps, tuple(lines))


def _dcs_recommendation(advice: Advice, in_game: bool) -> Recommendation:
    off, one, two = (advice.shares(each)[0] for each in (DCS_OFF, DCS_1_PIXEL, DCS_2_PIXELS))
    with_off = f"With Off you see an aircraft at {shares_text(off)} of a real pilot's range."
    if advice.best is DCS_OFF:
        headline = "Set the spotting dot to Off. In this view you keep up with a real pilot without it."
        steps = {"Why": f"{with_off} With 2 pixels that could rise to {shares_text([max(two)])}."}
        purpose = "to see what a server's dot adds"
    else:
        headline = "Set the spotting dot to 2 pixels, to see farthest."
        steps = {
            "Why": f"{with_off} 1 pixel gives {shares_text(one)} and 2 pixels {shares_text(two)}. However faint the "
            "dot is, the larger one shows at least as far."
        }
        if max(two) > 1 + MATCH_TOLERANCE:
            steps["For realism"] = _dcs_realism_text(off[0], max(one), max(two))
        if max(one) < MIN_MATCHING_SHARE:
            purpose = "to learn where in that span you are"
        else:
            purpose = "with 1 pixel, and keep that if it matches a real pilot"
    model = advice.best.model
    choose_model = f"choose the model {model.name}" if in_game else f"give --model {model.id}"
    steps |= {
        "Where": "In DCS's options (difficulty.spottingDot). No source says what AUTO, the default, picks. A mission "
        "or a server can enforce its own value.",
        **_view_steps(advice),
        "Then measure": f"Set DCS's screenshots to PNG. {_judge_text(purpose, in_game)}",
        "In Tally": f"Hunts, fights and debriefs for DCS start at 1 pixel. To match this advice, {choose_model}.",
    }
    return Recommendation(headline, steps)


def _dcs_realism_text(off: float, black_one: float, black_two: float) -> str:
    """Return what holds, however dark the dot is, for a player who wants to see no farther than a real pilot.

    The arguments are the shares of a pilot's detection range with Off, and with black dots of 1 and 2 pixels.
    """
    excess = f"2 pixels may show up to {black_two:.1f} times as far as a pilot sees."
    if black_one < MIN_MATCHING_SHARE:
        return f"{excess} Off and 1 pixel both fall short in this view."
    if black_one <= 1 / off:
        return f"{excess} 1 pixel is the safer choice: it is always at least as near a pilot as Off is."
    return f"{excess} 1 pixel may show {black_one:.1f} times as far, so only Off is sure not to overdo it."


def _general_recommendation(advice: Advice, in_game: bool) -> Recommendation:
    """Return the recommendation for a simulator that has no known spotting setting, or for true size."""
    see, aspect = map(shares_text, advice.shares(advice.best))
    figures = f"you see an aircraft at {see} of a real pilot's range, and read its aspect at {aspect}."
    if not needs_screenshot(advice):
        headline = "With no spotting aid there is nothing to set but the view."
        return Recommendation(headline, {**_view_steps(advice), "Now": f"At true size, {figures}"})
    steps = {
        **_view_steps(advice),
        "Now": f"In Tally's imitation, {figures}",
        "Then measure": _judge_text("to check that against the sim itself", in_game),
    }
    return Recommendation(f"{advice.sim.name} has no spotting setting to change, as far as Tally knows.", steps)


def _judge_text(purpose: str, in_game: bool) -> str:
    return f"Judge a screenshot {purpose}{'' if in_game else ' (tallysim shot.png opens it)'}."


def _view_steps(advice: Advice) -> dict[str, str]:
    """Return the steps that choose a field of view for searching, and one for reading an aircraft's aspect."""
    if advice.advises_fov:
        search_deg = advice.search_fov_deg
        aspect_deg = advice.aspect_fov_deg
        steps = {f"Search at {search_deg:g}°": f"{_view_text(advice, search_deg, 'search')} {_WIDER_VIEW}"}
        if aspect_deg <= search_deg:
            return steps | {f"Aspect at {aspect_deg:g}°": _view_text(advice, aspect_deg, "aspect")}
        yours = ranges_text(each.aspect_m for each in advice.ranges_by_fov[search_deg])
        pilots = threshold_range_text(advice.rows["sky", None].ranges.aspect_m)
        return steps | {"Aspect": f"Stay at {search_deg:g}°. You read it at {yours}, and a pilot at {pilots}."}
    if min(advice.shares(advice.best)[1]) < MIN_MATCHING_SHARE:
        zoom = "Zoom in to tell which way an aircraft points, and out again to search."
    else:
        zoom = "By these figures, you need no zoom to tell which way an aircraft points as well as a pilot does."
    subject = "a headset" if advice.case.screen.monitor.px_per_deg else "this sim"
    return {"Zoom": f"{zoom} {_WIDER_VIEW} Tally has no source for how far {subject} zooms, so it names no angle."}


def _view_text(advice: Advice, fov_deg: float, task: Literal["search", "aspect"]) -> str:
    """Return the range that a field of view gives at a task, beside those of the present view and a real pilot."""
    task_m: Callable[[Ranges], float] = attrgetter(f"{task}_m")
    own_deg = advice.case.screen.fov_deg
    real_m = task_m(advice.rows["sky", None].ranges)
    ranges_m = [task_m(each) for each in advice.ranges_by_fov[fov_deg]]
    gives = f"gives {MIN_MATCHING_SHARE:.0%} of a pilot's {task} range ({threshold_range_text(real_m)})"
    if advice.best is DCS_2_PIXELS:
        gives += " without counting on the dot"
    matches = min(ranges_m) >= MIN_MATCHING_SHARE * real_m
    lead = f"This is the widest field of view that {gives}" if matches else f"No view {gives}"
    yours = ranges_text(ranges_m)
    if fov_deg != own_deg:
        yours += f", against {ranges_text(map(task_m, advice.ranges_by_fov[own_deg]))} at {own_deg:g}°"
    return f"{lead}. You get {yours}."
