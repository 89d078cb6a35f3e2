"""This module words the results of judging screenshots, and gives them as a document and as JSON data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...core.units import range_text
from ...documents.model import Block, Document, Lines, Paragraph
from ...optics.screen import Screen
from ...optics.settings import assumption_text, monitor_text, sensitivity_text
from ...visibility.phrases import ASPECT_PHRASES, BACKGROUND_PHRASES
from ...visibility.target import ground_of, is_land
from ...world.weather import visibility_text
from .measurement import Measurement, RealPilotComparison, Subject
from .screenshot import Screenshot

ROUGH_GUIDE_WARNING = "Over land or cloud, one picture is a rough guide. Add the same view without the aircraft."
# Each description applies from its margin upwards.
_MARGIN_DESCRIPTIONS = {5: "easy to see", 2: "visible", 1: "only just visible", 0: "too faint to see"}
_EQUAL_MARGIN_RATIO = 1.1  # Margins within this factor of each other are reported as equal.


class JudgedScreenshot(NamedTuple):
    """Holds one screenshot, its measured visibility, and a real pilot's if the aircraft and range are known."""

    shot: Screenshot
    screen: Screen
    paired: bool  # This is True if there is also a picture of the background alone.
    seen: Measurement | None  # This is None if no aircraft was found.
    subject: Subject | None = None
    real: RealPilotComparison | None = None

    @property
    def margin(self) -> float:
        return self.seen.margin if self.seen else 0.0


def margin_text(margin: float) -> str:
    """Return a margin as a description of how visible the aircraft is, followed by the figure.

    >>> margin_text(0.97), margin_text(1.26), margin_text(31.4)
    ('too faint to see (0.9)', 'only just visible (1.3)', 'easy to see (31)')
    """
    # A margin below the threshold must not be rounded up to 1.
    shown = min(round(margin, 1), 0.9) if margin < 1 else round(margin, 1)
    description = next(description for min_margin, description in _MARGIN_DESCRIPTIONS.items() if shown >= min_margin)
    return f"{description} ({shown:.{1 if shown < 10 else 0}f})"


def real_margin_text(real: RealPilotComparison) -> str:
    """Return a real pilot's margin as `margin_text` does, followed by the kind of land if it is over land."""
    land = f" {BACKGROUND_PHRASES[real.background]}" if is_land(real.background) else ""
    return margin_text(real.margin) + land


def is_rough(seen: Measurement, paired: bool) -> bool:
    """Return True if the result is unreliable, because a cluttered background was estimated from the picture itself."""
    return not paired and seen.background in ("land", "cloud")


def outline_text(seen: Measurement) -> str:
    """Return the size and the centre of the aircraft that was found, in pixels."""
    return "{}×{} pixels at {},{}".format(*seen.outline.size, *seen.outline.center)


def equivalent_range_text(your_margin: float, real: RealPilotComparison) -> str:
    """Return a sentence that gives the range at which a real pilot would have the player's margin."""
    if real.equal_range_m is not None:
        return f"You see it as a real pilot would at {range_text(real.equal_range_m)}."
    if your_margin > real.margin:
        return "You see it better than a real pilot would at any range."
    return "A real pilot would never see it so poorly." if your_margin else "Your screen shows nothing of it."


def realism_text(your_margin: float, real_margin: float) -> str:
    """Return a sentence that says whether the aircraft is easier or harder to see than for a real pilot."""
    if max(your_margin, real_margin) < 1:
        return "Neither of you would see it."
    if max(your_margin, real_margin) <= _EQUAL_MARGIN_RATIO * min(your_margin, real_margin):
        return "That is true to life."
    return f"It is {'easier' if your_margin > real_margin else 'harder'} to see than in life."


def comparison_text(first: float, second: float, names: tuple[str, str]) -> str:
    """Return a sentence that compares the margins in two pictures, which it calls by `names`."""
    (low, _), (high, name) = sorted(zip((first, second), names, strict=True))
    if high <= _EQUAL_MARGIN_RATIO * low:
        return "It is about as visible in both."
    return f"It is {high / low:.1f} times as visible in {name}." if low else f"It shows only in {name}."


def judged_data(results: Sequence[JudgedScreenshot]) -> dict[str, Any]:
    """Return the results as a dict for JSON. With two pictures, the top-level figures are those of the first."""
    records = [_screenshot_fields(each) for each in results]
    return records[0] | ({"pictures": records} if len(records) > 1 else {})


def judged_document(results: Sequence[JudgedScreenshot], background_guessed: bool) -> Document:
    """Return the results for one or two screenshots as a document.

    `background_guessed` is True if the kind of background was guessed from its colour, and not named by the player.
    """
    blocks: list[Block] = [Lines(*_screenshot_lines(each, background_guessed)) for each in results]
    if len(results) == 2:
        blocks.append(Paragraph(comparison_text(results[0].margin, results[1].margin, ("the first", "the second"))))
    monitor = results[0].screen.monitor
    notes = [
        "The figure in brackets is contrast over the least that can be seen, for someone who knows where to look.",
        assumption_text(monitor) or f"It is for {monitor_text(monitor)}, and {sensitivity_text(monitor.sensitivity)}.",
    ]
    if any(each.seen and is_rough(each.seen, each.paired) for each in results):
        notes.append(f"{ROUGH_GUIDE_WARNING.removesuffix('.')}, with --without.")
    if not results[0].subject:
        notes.append("Add --range, with --aircraft and --aspect, to compare with a real pilot.")
    elif background_guessed and is_land(results[0].subject.background):
        notes.append("The colour behind the aircraft suggests land, but not which kind. Name it with --background.")
    elif background_guessed and results[0].subject.background == "cloud":
        notes.append("The colour behind the aircraft suggests cloud, but snow looks alike. Name it with --background.")
    elif background_guessed:
        notes.append("What lies behind the aircraft is a guess from its colour. Change that with --background.")
    return Document([*blocks, Paragraph(*notes)])


def _screenshot_fields(judged: JudgedScreenshot) -> dict[str, Any]:
    shot, screen, paired, seen, subject, real = judged
    record = {
        "picture": shot.name,
        "margin": judged.margin,
        "rect": list(seen.outline) if seen else None,
        "background_estimated": not paired,
        "size_px": list(screen.size_px),
        "pixel_arcmin": screen.pixel_arcmin,
    }
    if not (subject and real):
        return record
    return record | {
        "real_margin": real.margin,
        "equal_range_m": real.equal_range_m,
        "range_m": subject.range_m,
        "background": subject.background,
        "real_surface": ground_of(subject.background),
        "true_length_px": subject.true_length_px(screen),
    }


def _screenshot_lines(judged: JudgedScreenshot, background_guessed: bool) -> list[str]:
    """Return the lines that describe one screenshot, the aircraft in it, and how visible that is."""
    shot, screen, paired, seen, subject, real = judged
    is_whole_screen = shot.surface.size == screen.size_px
    taken = (
        f"a whole screen of {screen.size_text} (for a crop, give --size)"
        if is_whole_screen
        else f"a crop from {screen.size_text}"
    )
    lines = [f"{shot.name}, taken as {'what the headset shows' if screen.monitor.px_per_deg else taken}"]
    if seen:
        source = "is from the picture without it" if paired else "is estimated from round it"
        lines += [f"  The aircraft is {outline_text(seen)}. Its background {source}."]
    if subject:
        guessed_land = background_guessed and is_land(subject.background)  # The guess does not say which land it is.
        behind = "over land" if guessed_land else BACKGROUND_PHRASES[subject.background]
        lines += [
            f"  {subject.airframe.name} {ASPECT_PHRASES[subject.aspect]} at {range_text(subject.range_m)}, "
            f"{behind}. Visibility: {visibility_text(subject.visibility_m)}.",
            f"  At true size and a field of view of {screen.fov_text}, "
            f"it would be {subject.true_length_px(screen):.1f} pixels across.",
        ]
    lines += ["", f"  You           {margin_text(seen.margin) if seen else 'there is nothing there'}"]
    if real:
        lines += [
            f"  A real pilot  {real_margin_text(real)}",
            f"  {equivalent_range_text(judged.margin, real)} {realism_text(judged.margin, real.margin)}",
        ]
    return lines
