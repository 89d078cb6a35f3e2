"""This module words the judge's results, for both the window and the command."""

from ...core.units import range_text
from ...visibility.phrases import ASPECT_PHRASES
from ...world.weather import visibility_text
from .measurement import Bounds, Measurement
from .real_pilot import CLOSE_RATIO, Realism, RealPilotComparison

# Each description applies from its margin upwards.
_MARGIN_DESCRIPTIONS = {5: "easy to see", 2: "visible", 1: "only just visible", 0: "too faint to see"}
_EQUAL_MARGIN_RATIO = 1.1  # Margins within this factor of each other are reported as equal.
_MAX_FIGURE_RATIO = 1.5  # The player's margin is given as a range if its bounds differ by more than this factor.
_REALISM_TEXTS: dict[Realism, str] = {
    "harder": "It is harder to see than in life",
    "easier": "It is easier to see than in life",
    "close": f"That is true to life, within a factor of {CLOSE_RATIO}",
    "unseen": "Neither of you would see it",
}


def margin_text(margin: float, bounds: Bounds | None = None) -> str:
    """Return a description of how visible the aircraft is, followed by the figure, or by the bounds if they are wide.

    >>> margin_text(0.97), margin_text(1.26), margin_text(31.4), margin_text(3, Bounds(1.9, 5.7))
    ('too faint to see (0.9)', 'only just visible (1.3)', 'easy to see (31)', 'visible (1.9 to 5.7)')
    """
    if not bounds or bounds.high <= _MAX_FIGURE_RATIO * bounds.low:
        return f"{_description(margin)} ({_figure_text(margin)})"
    return f"{_description(margin, bounds)} ({_bounds_text(bounds)})"


def real_margin_text(margin: float, bounds: Bounds) -> str:
    """Return a description of how well a real pilot sees the aircraft, followed by both the figure and its bounds.

    >>> real_margin_text(5.2, Bounds(0.6, 26))
    'perhaps visible (5.2); the picture allows 0.6 to 26'
    """
    return f"{_description(margin, bounds)} ({_figure_text(margin)}); the picture allows {_bounds_text(bounds)}"


def _description(margin: float, bounds: Bounds | None = None) -> str:
    if bounds and bounds.low < 1 <= bounds.high:
        return "perhaps visible"
    return next(text for min_margin, text in _MARGIN_DESCRIPTIONS.items() if _rounded(margin) >= min_margin)


def _bounds_text(bounds: Bounds) -> str:
    return " to ".join(map(_figure_text, bounds))


def aspect_text(margin: float) -> str:
    """Return whether the aircraft's heading can be read, followed by the aspect margin.

    >>> aspect_text(0.97), aspect_text(2.5)
    ('aspect not readable (0.9)', 'aspect readable (2.5)')
    """
    return f"aspect {'readable' if margin >= 1 else 'not readable'} ({_figure_text(margin)})"


def _rounded(margin: float) -> float:
    """Round a margin to one decimal place, but never from below the threshold up to 1."""
    return min(round(margin, 1), 0.9) if margin < 1 else round(margin, 1)


def _figure_text(margin: float) -> str:
    shown = _rounded(margin)
    return f"{shown:.{1 if shown < 10 else 0}f}"


def outline_text(seen: Measurement) -> str:
    """Return the size and the centre of the aircraft that was found, in pixels."""
    return "{}×{} pixels at {},{}".format(*seen.outline.size, *seen.outline.center)


def verdict_sentences(your_margin: float, real: RealPilotComparison) -> list[str]:
    """Return the verdict with the conditions that it is for, and then the range at which a real pilot sees as well."""
    if real.realism is None:
        return ["This picture cannot show which of you sees it better."]
    if real.equal_range_m is not None:
        equivalent = f"You see it as a real pilot would at {range_text(real.equal_range_m)}."
    elif your_margin > real.margin:
        equivalent = "You see it better than a real pilot would at any range."
    else:
        equivalent = "A real pilot would never see it so poorly." if your_margin else "Your screen shows nothing of it."
    subject = real.subject
    aircraft = f"{subject.airframe.name} {ASPECT_PHRASES[subject.aspect]}"
    conditions = f"the {aircraft} in {visibility_text(subject.visibility_m)} visibility"
    return [f"{_REALISM_TEXTS[real.realism]}, for {conditions}.", equivalent]


def comparison_text(first: float, second: float, names: tuple[str, str]) -> str:
    """Return a sentence that compares the margins in two pictures, which it calls by `names`."""
    (low, _), (high, name) = sorted(zip((first, second), names, strict=True))
    if high <= _EQUAL_MARGIN_RATIO * low:
        return "It is about as visible in both."
    return f"It is {high / low:.1f} times as visible in {name}." if low else f"It shows only in {name}."
