"""What the advice says, in the game, in a terminal and on a saved page alike."""

from collections.abc import Callable
from operator import attrgetter

from ...models.built_in import NONE
from ...models.model import Model
from ...optics.displays import HEADSET_NOTE
from ...optics.settings import assumption_text, sensitivity_text, size_and_distance_text
from ...visibility.phrases import VIEWS, percent, reach_text, sun_text
from ...visibility.ranges import Ranges
from ...visibility.ranking import TOLERANCE
from ...visibility.target import Background
from ...world.weather import visibility_text
from .sim_advice import Advice, Change

TASKS = ("See", "Identify")  # The advice uses these words for detection and aspect.
_NOTICEABLE = 0.03  # of a range


def title(advice: Advice) -> str:
    screen = advice.case.screen
    sim = advice.sim
    return f"{sim.name if sim.aids else 'True size'} on {size_and_distance_text(screen.monitor)} · {screen}"


def headline(advice: Advice) -> str:
    """Once the rows against the sky are in."""
    shares = [list(map(percent, advice.shares(model))) for model in advice.models]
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


def viewers(advice: Advice) -> dict[Model | None, tuple[str, str]]:
    """The name of each row, and a word about it. None is the real pilot."""
    sim = advice.sim
    named: dict[Model | None, tuple[str, str]] = {None: ("A real pilot", "")}
    for aid, model in sim.aids.items():
        named[model] = (
            (f"You, {aid} on", "its own formula") if sim.formula_is_published else (f"You, with {aid}", "an imitation")
        )
    off = f"You, {next(iter(sim.aids))} off" if sim.formula_is_published else "You, with no aid"
    return named | {NONE: (off, "true size")}


def cell(advice: Advice, background: Background, model: Model | None) -> list[tuple[str, str, float | None]]:
    """Each task, its range, and its share of a real pilot's."""
    ranges = advice.rows[background, model].ranges
    shares = advice.shares(model, background) if model else (None, None)
    return list(zip(TASKS, map(reach_text, ranges[:2]), shares, strict=True))


def tips(advice: Advice) -> dict[str, str]:
    """Those that are ready, each under its heading."""
    if not advice.by_fov:
        return {}
    own_deg = advice.case.screen.fov_deg
    real = advice.rows["sky", None].ranges

    def view(fov_deg: float, task_m: Callable[[Ranges], float]) -> str:
        yours_m = task_m(advice.by_fov[fov_deg])
        pilots = f"a pilot's {reach_text(task_m(real))}"
        keeps_up = yours_m >= (1 - TOLERANCE) * task_m(real)
        lead = f"The widest view that keeps up with {pilots}." if keeps_up else f"No view keeps up with {pilots}."
        now = f" ({reach_text(task_m(advice.by_fov[own_deg]))} at {own_deg:g}°)" * (fov_deg != own_deg)
        return f"{lead} You get {reach_text(yours_m)}{now}."

    search_deg = advice.search_fov_deg
    identify_deg = advice.identify_fov_deg
    found = {
        f"Search at {search_deg:g}°": view(search_deg, attrgetter("search_m")),
        f"Identify at {identify_deg:g}°": view(identify_deg, attrgetter("aspect_m")),
    }
    if closer := advice.closer:
        found[f"Sit at {closer.screen.monitor.distance_m * 100:g} cm"] = _gain(advice, closer)
    return found | {f"At {each.screen.size_text}": _gain(advice, each) for each in advice.resolutions}


def _gain(advice: Advice, change: Change) -> str:
    gains = [share - 1 for share in change.ranges.shares_of(advice.rows["sky", advice.best].ranges)]
    if max(map(abs, gains)) < _NOTICEABLE:
        return "It makes no real difference."
    see, identify = (
        "as far" if abs(gain) < _NOTICEABLE else f"{abs(gain):.0%} {'farther' if gain > 0 else 'less far'}"
        for gain in gains
    )
    alike = min(gains) >= _NOTICEABLE or max(gains) <= -_NOTICEABLE
    return f"You see {see}, {'and' if alike else 'but'} identify {identify}."


def small_print(advice: Advice, in_game: bool = False, has_pictures: bool = True) -> list[str]:
    """The most pressing first."""
    case = advice.case
    sim = advice.sim
    monitor = advice.case.screen.monitor
    eye = f", for {sensitivity_text(monitor.sensitivity)}" * (monitor.sensitivity != 1)
    under = next((f", with {aid}" for aid, model in sim.aids.items() if advice.by_fov and model is advice.best), "")
    imitation = f"{sim.name} publishes no formula, so this is an imitation. Judge a screenshot to measure the real one."
    subject = f"{case.airframe.name} {VIEWS[case.aspect]}, visibility {visibility_text(case.visibility_m)}"
    if case.sunlight:
        subject += f", the sun {sun_text(case.sunlight.possible('sky'))}"
    notes = [
        assumption_text(monitor, in_game),
        HEADSET_NOTE * bool(monitor.px_per_deg),
        imitation * (bool(sim.aids) and not sim.formula_is_published),
        f"Predictions{eye}: {subject}. Tips are against the sky{under}.",
        "To see, you know just where to look; to search, roughly. To identify is to tell which way it points.",
        "Pictures are enlarged, from where a pilot just identifies it." * has_pictures,
    ]
    return [note for note in notes if note]
