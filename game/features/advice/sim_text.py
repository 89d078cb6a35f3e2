"""This module words the advice for one simulator. The game, the terminal and saved pages all use these words."""

from collections.abc import Callable
from operator import attrgetter

from ...models.built_in import NONE
from ...models.model import Model
from ...optics.displays import HEADSET_NOTE
from ...optics.settings import assumption_text, sensitivity_text, size_and_distance_text
from ...visibility.phrases import ASPECT_PHRASES, other_land_hint, percent_text, sun_text, threshold_range_text
from ...visibility.ranges import Ranges
from ...visibility.ranking import MATCH_TOLERANCE
from ...visibility.target import BackgroundKind
from ...world.weather import visibility_text
from .sim_advice import Advice, ScreenChange

TASKS = ("See", "Identify")  # The advice uses these words for detection and aspect.
_MIN_NOTICEABLE_GAIN = 0.03  # A smaller relative change of range is reported as no change.


def title(advice: Advice) -> str:
    """Return a line that names the simulator, the monitor and the screen."""
    screen = advice.case.screen
    sim = advice.sim
    return f"{sim.name if sim.aids else 'True size'} on {size_and_distance_text(screen.monitor)} · {screen}"


def headline(advice: Advice) -> str:
    """Return the main recommendation. The advice's rows against the sky must be ready."""
    shares = [list(map(percent_text, advice.shares(model))) for model in advice.models]
    aid = next(iter(advice.sim.aids), "")
    figures = "see an aircraft against the sky at {} of a real pilot's range, and identify it at {}.".format(*shares[0])
    if not aid:
        return f"At true size, you {figures}"
    without = "Without it, {} and {}.".format(*shares[-1])
    if not advice.sim.formula_is_published:
        return f"With Tally's imitation of {aid}, you {figures} {without}"
    if advice.best is NONE:
        return f"Leave {aid} off. With it, you would {figures} {without}"
    return f"Turn {aid} on. You then {figures} {without}"


def viewer_labels(advice: Advice) -> dict[Model | None, tuple[str, str]]:
    """Return a label and a short note for each row of the advice, by model. None stands for the real pilot."""
    sim = advice.sim
    labels: dict[Model | None, tuple[str, str]] = {None: ("A real pilot", "")}
    for aid, model in sim.aids.items():
        labels[model] = (
            (f"You, {aid} on", "its own formula") if sim.formula_is_published else (f"You, with {aid}", "an imitation")
        )
    off = f"You, {next(iter(sim.aids))} off" if sim.formula_is_published else "You, with no aid"
    return labels | {NONE: (off, "true size")}


def task_ranges(advice: Advice, background: BackgroundKind, model: Model | None) -> list[tuple[str, str, float | None]]:
    """Return the name, the range as text and the share of a real pilot's range for each of `TASKS`.

    A model of None stands for the real pilot, whose shares are None.
    """
    ranges = advice.rows[background, model].ranges
    shares = advice.shares(model, background) if model else (None, None)
    return list(zip(TASKS, map(threshold_range_text, ranges[:2]), shares, strict=True))


def tips(advice: Advice) -> dict[str, str]:
    """Return the tips that are ready so far, by heading."""
    if not advice.ranges_by_fov:
        return {}
    own_deg = advice.case.screen.fov_deg
    real = advice.rows["sky", None].ranges

    def fov_tip(fov_deg: float, task_m: Callable[[Ranges], float]) -> str:
        yours_m = task_m(advice.ranges_by_fov[fov_deg])
        pilot_range = f"a pilot's {threshold_range_text(task_m(real))}"
        keeps_up = yours_m >= (1 - MATCH_TOLERANCE) * task_m(real)
        lead = (
            f"The widest view that keeps up with {pilot_range}."
            if keeps_up
            else f"No view keeps up with {pilot_range}."
        )
        now = (
            f" ({threshold_range_text(task_m(advice.ranges_by_fov[own_deg]))} at {own_deg:g}°)"
            if fov_deg != own_deg
            else ""
        )
        return f"{lead} You get {threshold_range_text(yours_m)}{now}."

    search_deg = advice.search_fov_deg
    identify_deg = advice.identify_fov_deg
    by_heading = {
        f"Search at {search_deg:g}°": fov_tip(search_deg, attrgetter("search_m")),
        f"Identify at {identify_deg:g}°": fov_tip(identify_deg, attrgetter("aspect_m")),
    }
    if closer := advice.closer:
        by_heading[f"Sit at {closer.screen.monitor.distance_m * 100:g} cm"] = _gain_text(advice, closer)
    return by_heading | {f"At {each.screen.size_text}": _gain_text(advice, each) for each in advice.resolutions}


def footnotes(advice: Advice, in_game: bool = False, has_pictures: bool = True) -> list[str]:
    """Return the notes on the advice's assumptions, with the most important first."""
    case = advice.case
    sim = advice.sim
    monitor = advice.case.screen.monitor
    eye = f", for {sensitivity_text(monitor.sensitivity)}" if monitor.sensitivity != 1 else ""
    with_aid = next(
        (f", with {aid}" for aid, model in sim.aids.items() if advice.ranges_by_fov and model is advice.best), ""
    )
    imitation = f"{sim.name} publishes no formula, so this is an imitation. Judge a screenshot to measure the real one."
    subject = f"{case.airframe.name} {ASPECT_PHRASES[case.aspect]}, visibility {visibility_text(case.visibility_m)}"
    if case.sunlight:
        subject += f", the sun {sun_text(case.sunlight.nearest_possible('sky'))}"
    notes = [
        assumption_text(monitor, in_game),
        HEADSET_NOTE if monitor.px_per_deg else "",
        imitation if sim.aids and not sim.formula_is_published else "",
        f"Predictions{eye}: {subject}. Tips are against the sky{with_aid}.",
        "To see, you know just where to look; to search, roughly. To identify is to tell which way it points.",
        "Pictures are enlarged, from where a pilot just identifies it." if has_pictures else "",
        "" if in_game else other_land_hint(advice.backgrounds),
    ]
    return [note for note in notes if note]


def _gain_text(advice: Advice, change: ScreenChange) -> str:
    """Return a sentence on how a change of screen alters the detection and aspect ranges."""
    gains = [share - 1 for share in change.ranges.shares_of(advice.rows["sky", advice.best].ranges)]
    if max(map(abs, gains)) < _MIN_NOTICEABLE_GAIN:
        return "It makes no real difference."
    see, identify = (
        "as far" if abs(gain) < _MIN_NOTICEABLE_GAIN else f"{abs(gain):.0%} {'farther' if gain > 0 else 'less far'}"
        for gain in gains
    )
    same_direction = min(gains) >= _MIN_NOTICEABLE_GAIN or max(gains) <= -_MIN_NOTICEABLE_GAIN
    return f"You see {see}, {'and' if same_direction else 'but'} identify {identify}."
