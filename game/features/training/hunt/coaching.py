"""This module reviews each search between frames: from how far the bandit was visible, and why he was missed.

Every statement comes from the geometry of the recorded scan, or from the observer's verdict on the player's own frames.
"""

from collections import Counter, defaultdict, deque
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ....core.arrays import Bools, Ints
from ....core.errors import InputError
from ....core.jobs import Job, step
from ....core.units import range_text
from ....models.model import Model
from ....optics.screen import Screen
from ....optics.sightlines import Sightlines
from ....render.projection import Projection
from ....render.renderer import Quality, Renderer
from ....ui.keys.bindings import localise_key_names
from ....ui.view import zoomed_screen
from ....visibility.verdict import Cause, player_visibility
from ....visibility.viewer import player
from .approach import OWN, Approach, hour_name
from .prediction import BoundedRange, detect_in_view, predict_range
from .round import HuntEncounter
from .scan import BanditInScan
from .stages import RUN_S

# A missed bandit was hardly in the picture, or in it but not visible, or visible. A blind round does not say which of
# the last two applies.
MissKind = Literal["out of view", "not visible", "overlooked", "in view"]

# With less than this share of the search in view, the lesson is about where the view pointed.
_GLIMPSE_SHARE = 0.15
_JUDGED_EVERY_S = 1.0  # The observer judges at least one frame in this much of the bandit's time in view.
# A view that turns by more than this share of its width in a second counts as moving. This is our choice.
_MOVING_VIEWS_PER_S = 0.2
_MOVING_WINDOW_S = 0.2  # A turn is measured over this time, because a trackpad does not report in every frame.
_LEFT_EARLY_S = 3.0  # A view that left the bandit this long before the end would have gained by coming back.
_CAUSE_TEXT: dict[Cause, str] = {
    "too small": "too small to see at that zoom",
    "haze": "lost in the haze",
    "cloud": "hidden by cloud",
    "background cloud": "lost against the cloud",
    "sun": "lost in the sun’s glare",
    "dusk": "too dim to see",
    "ground clutter": "lost against the ground",
    "cockpit": "hidden by your own aircraft",
    "aircraft": "hidden by the other bandit",
}
_PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


class Lesson(NamedTuple):
    """Holds what the player is told after a miss."""

    kind: MissKind
    finding: str  # This says what happened.
    advice: str  # This says what to try next time.


class RoundReview:
    """Holds the predicted ranges and the lessons of a round, keyed by the encounter's number, as they become ready."""

    def __init__(self, renderer: Renderer, blind: bool) -> None:
        # The bandit could be seen on the player's screen from this range, which is no more than the starting range.
        self.visible_from: dict[int, BoundedRange] = {}
        self.lessons: dict[int, Lesson] = {}  # Only a miss has a lesson.
        self.error: str | None = None  # This says why a user's model could not be judged.
        self._renderer = renderer
        self._blind = blind
        self._jobs: deque[Job[None]] = deque()

    def add(self, encounter: HuntEncounter, screen: Screen, missed: BanditInScan | None) -> None:
        """Queue the review of an encounter that has ended, ahead of any earlier ones."""
        self._jobs.appendleft(self._review(encounter, screen, missed))

    def work(self) -> bool:
        """Do one slice of the work. Return False if there is none."""
        if not self._jobs:
            return False
        if step(self._jobs[0]):
            self._jobs.popleft()
        return True

    def _review(self, encounter: HuntEncounter, screen: Screen, missed: BanditInScan | None) -> Job[None]:
        approach = encounter.approach
        try:
            if missed:
                model = None if self._blind else encounter.model
                self.lessons[encounter.number] = yield from explain_miss(missed, approach, model, self._renderer)
            predicted = yield from predict_range(approach, encounter.model, screen, self._renderer)
            self.visible_from[encounter.number] = predicted.at_most(approach.stage.start_m)
        except InputError as error:
            self.error = f"No prediction: {error}"


def seconds_text(time_s: float) -> str:
    return "under 1 s" if time_s < 0.95 else f"{time_s:.0f} s"


def explain_miss(missed: BanditInScan, approach: Approach, model: Model | None, renderer: Renderer) -> Job[Lesson]:
    """Return the lesson of a miss. With no model, say nothing that depends on how the bandit was drawn."""
    who = "He" if approach.stage.bandits == 1 else "The marked bandit"
    in_view_s = missed.seconds(missed.in_view)
    if in_view_s < _GLIMPSE_SHARE * missed.ended_s:
        how_long = f"in your view for {seconds_text(in_view_s)}" if in_view_s else "never in your view"
        where, advice = _explain_out_of_view(missed, approach)
        return Lesson("out of view", f"{who} was {how_long}. {where}", advice)
    opening = f"{who} was in your view for {seconds_text(in_view_s)}"
    if model is None:
        finding = f"{opening}, most often {_usual_place(missed, missed.in_view)}."
        return Lesson("in view", finding, "To say whether he was visible would give the model away.")
    lesson = yield from _explain_time_in_view(opening, missed, approach, model, renderer)
    if missed.ended_s < RUN_S:  # Only wrong tallies end a failed search early.
        return lesson._replace(advice=localise_key_names("Hold {Z} to check a speck before you call it."))
    return lesson


def _explain_time_in_view(
    opening: str, missed: BanditInScan, approach: Approach, model: Model, renderer: Renderer
) -> Job[Lesson]:
    """Return a lesson that starts with `opening`, and says whether the bandit was visible while in the picture."""
    slices = _slices_to_judge(missed)
    visible = np.zeros_like(missed.in_view)
    for steps in slices:
        visible[steps] = yield from _is_visible(_view_of(missed, steps, approach, model), missed.bandit, renderer)
    if visible.any():
        first_m = approach.stage.range_at_m(missed.times_s[visible][0])
        visible_for = seconds_text(missed.seconds(visible))
        if visible_for == seconds_text(missed.seconds(missed.in_view)):
            how_long = "visible throughout"
        else:
            how_long = f"visible for {visible_for}"
        finding = f"{opening}, {how_long}, from {range_text(first_m)}, mostly {_usual_place(missed, visible)}."
        return Lesson("overlooked", finding, _advice_for_visible(missed, visible))

    lost_s: dict[Cause, float] = defaultdict(float)
    for steps in slices:
        view = _view_of(missed, steps, approach, model)
        visibility = yield from player_visibility(view, missed.bandit, renderer, Quality())
        lost_s[visibility.lost_to or "too small"] += missed.steps_s[steps].sum()
    cause = max(lost_s, key=lost_s.__getitem__)
    finding = f"{opening}, but {'mostly ' if len(lost_s) > 1 else ''}{_CAUSE_TEXT[cause]}."
    last = int(np.flatnonzero(missed.in_view)[-1])
    tips = []
    if cause == "cockpit":
        tips.append("Your head leans as it turns, so face each part of the call in turn.")
    elif not missed.frames[last].zoomed:
        facing = approach.looking_at(float(missed.times_s[last]), missed.bandit)
        zoomed = Projection(facing, zoomed_screen(missed.frames[last].screen), model)
        if (yield from _is_visible(zoomed, missed.bandit, renderer)):
            tips.append(localise_key_names("Zooming on him with {Z} would have shown him."))
    if missed.ended_s - missed.times_s[last] >= _LEFT_EARLY_S:
        tips.append("He grows as he closes, so come back to sky that you have cleared.")
    return Lesson("not visible", finding, " ".join(tips))


def summarise_misses(kinds: list[MissKind]) -> str:
    """Return a sentence on the commonest reason for a round's misses, or "" if there were none."""
    if not kinds:
        return ""
    ((kind, count),) = Counter(kinds).most_common(1)
    share = "In your one miss"
    if len(kinds) > 1:
        share = f"In {'each' if count == len(kinds) else count} of your {len(kinds)} misses"
    reasons: dict[MissKind, str] = {
        "out of view": "he was hardly or never in your view: cover all of the call.",
        "not visible": "he was in your view but not visible: zoom, and look again later.",
        "overlooked": "he was visible in your view: stop, and search the whole picture.",
        "in view": "he was in your view.",
    }
    return f"{share}, {reasons[kind]}"


def _explain_out_of_view(missed: BanditInScan, approach: Approach) -> tuple[str, str]:
    """Return a sentence on where the bandit mostly was while out of view, and a sentence of advice."""
    heights = np.array([frame.outline()[:, 2] for frame in missed.frames])
    elevations_deg = missed.angles_deg[:, 1]
    if heights.max() <= 0 < elevations_deg.min():
        return "Your view never reached above the horizon, and he was above it.", "Search higher."
    if heights.min() >= 0 > elevations_deg.max():
        return "Your view never reached below the horizon, and he was below it.", "Search lower."
    steps_beyond = {
        "above the top of the picture": missed.between_sides & (missed.down < 0),
        "below the bottom of the picture": missed.between_sides & (missed.down >= 1),
        "off the left of the picture": ~missed.behind & (missed.across < 0),
        "off the right of the picture": ~missed.behind & (missed.across >= 1),
        "over 90° from where you faced": missed.behind,
    }
    place, steps = max(steps_beyond.items(), key=lambda item: missed.seconds(item[1]))
    where = f"For {seconds_text(missed.seconds(steps))} he was {place}"
    if missed.between_sides[steps].any():
        where += ", though you faced his way."
        advice = "Search higher." if missed.down[steps][0] < 0 else "Search lower."
    else:
        where += f", at {hour_name(float(np.median(missed.angles_deg[steps, 0])))} o’clock."
        advice = _advice_on_bearing(approach)
    zoomed_s = missed.seconds(np.array([frame.zoomed for frame in missed.frames]))
    if zoomed_s > missed.ended_s / 2:
        advice = f"You were zoomed in for {seconds_text(zoomed_s)}. Sweep with the wide view first."
    return where, advice


def _advice_on_bearing(approach: Approach) -> str:
    if approach.stage.behind:
        return "Next time, press Space to turn your head to the call."
    if approach.stage.called:
        return "Turn until the white wedge on the dial covers the amber one."
    return "Sweep from one side of the amber wedge on the dial to the other."


def _slices_to_judge(missed: BanditInScan) -> list[Ints]:
    """Divide the steps in view into short, unbroken slices at one zoom. The observer judges one frame in each.

    The last step is a slice of its own, because the bandit is nearest then.
    """
    (steps,) = missed.in_view.nonzero()
    zoomed = np.array([missed.frames[index].zoomed for index in steps.tolist()])
    changes = (np.diff(steps) > 1) | np.diff(zoomed) | (np.diff(missed.times_s[steps] // _JUDGED_EVERY_S) > 0)
    changes[-1:] = True
    return np.split(steps, np.flatnonzero(changes) + 1)


def _view_of(missed: BanditInScan, steps: Ints, approach: Approach, model: Model) -> Projection:
    """Return the player's view at the middle of these steps."""
    middle = steps[len(steps) // 2]
    frame = missed.frames[middle]
    scene = approach.world.at(float(missed.times_s[middle]))
    camera = replace(frame.camera, position_m=scene.traffic.position_m[OWN])
    return Projection(Sightlines(scene, camera, "rows"), frame.screen, model)


def _is_visible(view: Projection, bandit: int, renderer: Renderer) -> Job[bool]:
    detection = yield from detect_in_view(player(view.model, view.screen), view, bandit, renderer, Quality())
    return bool(detection.margin[0] >= 1)


def _usual_place(missed: BanditInScan, steps: Bools) -> str:
    """Return a phrase for the ninth of the picture in which the bandit spent the most time during these steps."""
    cells = 3 * (3 * missed.down[steps]).astype(int) + (3 * missed.across[steps]).astype(int)
    row, column = divmod(int(np.bincount(cells, missed.steps_s[steps]).argmax()), 3)
    return _PLACES[row][column]


def _advice_for_visible(missed: BanditInScan, visible: Bools) -> str:
    gazes = np.array([frame.head_axes[1] for frame in missed.frames])
    earlier = gazes[missed.times_s.searchsorted(missed.times_s - _MOVING_WINDOW_S)]
    turned_deg = np.degrees(np.arccos((gazes * earlier).sum(axis=1).clip(-1, 1)))
    fovs_deg = np.array([frame.screen.fov_deg for frame in missed.frames])
    moving = turned_deg > _MOVING_VIEWS_PER_S * _MOVING_WINDOW_S * fovs_deg
    if missed.seconds(visible & moving) > missed.seconds(visible) / 2:
        return "Your view was moving for most of that time. Move, stop, and then look."
    return "A speck shows only when you look close to it, so search the picture spot by spot."
