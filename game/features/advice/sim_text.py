"""This module formats the figures and notes of the advice, for the game, the terminal and saved pages alike."""

from collections.abc import Iterable
from typing import NamedTuple

from ...optics.displays import HEADSET_NOTE
from ...optics.settings import assumption_text, sensitivity_text, size_and_distance_text
from ...visibility.phrases import ASPECT_PHRASES, other_land_hint, percent_text, sun_text, threshold_range_text
from ...visibility.target import BackgroundKind
from ...world.weather import visibility_text
from .sim_advice import Advice, ScreenChange, clamp_fov_deg
from .sim_settings import SpottingOption

TASKS = ("Detect", "Aspect")  # The advice uses these words for the detection and aspect ranges.
_MIN_NOTICEABLE_GAIN = 0.03  # A smaller relative change of range is reported as no change.


class TaskRange(NamedTuple):
    """Holds one viewer's range for one task, ready to be shown."""

    task: str
    range_text: str
    shares: tuple[float, ...]  # Each is the share of a real pilot's range under one model. A real pilot has none.


def title(advice: Advice) -> str:
    """Return a line that names the simulator, the monitor and the screen."""
    screen = advice.case.screen
    name = "True size" if advice.sim.id == "none" else advice.sim.name
    return f"{name} on {size_and_distance_text(screen.monitor)} · {screen}"


def ranges_text(ranges_m: Iterable[float]) -> str:
    """Format the interval from the shortest range to the longest, or one range if they look the same.

    >>> ranges_text([9260, 1852]), ranges_text([1852, 1853])
    ('1.0–5.0 nm', '1.0 nm')
    """
    texts = [threshold_range_text(each) for each in sorted(ranges_m)]
    return _interval_text(texts[0], texts[-1], " " + texts[-1].split()[-1])


def shares_text(shares: Iterable[float]) -> str:
    """Format the interval from the smallest share to the largest.

    >>> shares_text([1.48, 0.7]), shares_text([0.7])
    ('70–148%', '70%')
    """
    texts = [percent_text(each) for each in sorted(shares)]
    return _interval_text(texts[0], texts[-1], "%")


def _interval_text(low: str, high: str, unit: str) -> str:
    return high if low == high else f"{low.removesuffix(unit)}–{high}"


def viewer_labels(advice: Advice) -> dict[SpottingOption | None, tuple[str, str]]:
    """Return a label and a short note for each row of the table. None stands for the real pilot."""
    return {None: ("A real pilot", ""), **{option: (option.label, option.note) for option in advice.settings.options}}


def task_ranges(advice: Advice, background: BackgroundKind, option: SpottingOption | None) -> list[TaskRange]:
    """Return a row's range for each of `TASKS`. An option of None stands for the real pilot."""
    ranges = advice.ranges(option, background) if option else [advice.rows[background, None].ranges]
    shares = advice.shares(option, background) if option else [(), ()]
    return [
        TaskRange(task, ranges_text(each[index] for each in ranges), shares[index]) for index, task in enumerate(TASKS)
    ]


def screen_tips(advice: Advice) -> dict[str, str]:
    """Return what sitting closer and other resolutions would gain, by heading, as far as that has been computed."""
    changes = {f"At {each.screen.size_text}": each for each in advice.resolutions}
    if closer := advice.closer:
        changes = {f"Sit at {closer.screen.monitor.distance_m * 100:g} cm": closer, **changes}
    return {heading: _gain_text(advice, change) for heading, change in changes.items()}


def assumptions(advice: Advice, in_game: bool = False) -> list[str]:
    """Return the notes that a reader needs before acting on the advice."""
    case = advice.case
    monitor = case.screen.monitor
    eye = f", for {sensitivity_text(monitor.sensitivity)}" if monitor.sensitivity != 1 else ""
    subject = f"{case.airframe.name} {ASPECT_PHRASES[case.aspect]}, visibility {visibility_text(case.visibility_m)}"
    if case.sunlight:
        subject += f", the sun {sun_text(case.sunlight.nearest_possible('sky'))}"
    notes = [
        assumption_text(monitor, in_game),
        HEADSET_NOTE if monitor.px_per_deg else "",
        f"Predictions{eye}: {subject}. The advice is for an aircraft against the sky.",
        advice.settings.caveat,
    ]
    fov_deg = case.screen.fov_deg
    if advice.advises_fov and clamp_fov_deg(advice.sim, fov_deg) != fov_deg:
        notes.insert(0, f"The figures are for {fov_deg:g}°, which is outside the views that Tally advises here.")
    return [note for note in notes if note]


def table_notes(advice: Advice, in_game: bool = False, has_pictures: bool = True) -> list[str]:
    """Return the notes that explain the table."""
    notes = [
        "The table assumes that you know just where to look. In a search, you know that only roughly.",
        "Aspect is which way the aircraft points.",
    ]
    if has_pictures:
        notes.append("The pictures are magnified, and taken at a real pilot's aspect range.")
        if any(len(option.bounding_models) > 1 for option in advice.settings.options):
            notes.append("For a span of figures, they show the strongest case.")
    if not in_game and (hint := other_land_hint(advice.backgrounds)):
        notes.append(hint)
    return notes


def _gain_text(advice: Advice, change: ScreenChange) -> str:
    """Return a sentence on how a change of screen alters the detection and aspect ranges."""
    shares = (new.shares_of(old) for new, old in zip(change.ranges, advice.ranges(advice.best), strict=True))
    see, aspect = (_distance_phrase(each) for each in zip(*shares, strict=True))
    if see == aspect == "as far":
        return "It makes no real difference."
    return f"You see {see}, and read aspect {aspect}."


def _distance_phrase(shares: Iterable[float]) -> str:
    """Describe the interval that some ratios of a new range to an old one span.

    >>> [_distance_phrase(each) for each in ([1.01], [1.2, 1.1], [0.8], [1, 1.2], [0.9, 1.2])]
    ['as far', '10–20% farther', '20% less far', '0–20% farther', 'from 10% less far to 20% farther']
    """
    gains = sorted(share - 1 if abs(share - 1) >= _MIN_NOTICEABLE_GAIN else 0 for share in shares)
    if not any(gains):
        return "as far"
    if gains[0] < 0 < gains[-1]:
        return f"from {-gains[0]:.0%} less far to {gains[-1]:.0%} farther"
    sizes = [f"{size:.0%}" for size in sorted(map(abs, gains))]
    return f"{_interval_text(sizes[0], sizes[-1], '%')} {'farther' if gains[-1] > 0 else 'less far'}"
