"""This module gives the results of judging screenshots as a document and as JSON data."""

from collections.abc import Sequence
from typing import Any

from ...core.units import range_text
from ...documents.model import Block, Document, Lines, Paragraph
from ...optics.settings import assumption_text, monitor_text, sensitivity_text
from ...visibility.phrases import ASPECT_PHRASES, BACKGROUND_PHRASES
from ...visibility.target import ground_of
from ...world.weather import visibility_text
from .judging import JudgedScreenshot
from .phrases import aspect_text, comparison_text, margin_text, outline_text, real_margin_text, verdict_sentences
from .real_pilot import NAMED_BACKGROUNDS


def judged_data(results: Sequence[JudgedScreenshot]) -> dict[str, Any]:
    """Return the results as a dict for JSON. With two pictures, the top-level figures are those of the first."""
    records = [_screenshot_fields(each) for each in results]
    return records[0] | ({"pictures": records} if len(records) > 1 else {})


def judged_document(results: Sequence[JudgedScreenshot]) -> Document:
    """Return the results for one or two screenshots as a document."""
    blocks: list[Block] = [Lines(*_screenshot_lines(each)) for each in results]
    if len(results) == 2 and not any(each.may_be_missed for each in results):
        blocks.append(Paragraph(comparison_text(results[0].margin, results[1].margin, ("the first", "the second"))))
    if requests := _follow_up_requests(results):
        blocks.append(Paragraph(*requests))
    monitor = results[0].screen.monitor
    notes = Paragraph(
        "The figure in brackets is contrast over the least that can be seen, for someone who knows where to look.",
        assumption_text(monitor) or f"It is for {monitor_text(monitor)}, and {sensitivity_text(monitor.sensitivity)}.",
    )
    return Document([*blocks, notes])


def _follow_up_requests(results: Sequence[JudgedScreenshot]) -> list[str]:
    """Return a sentence for each thing that the user could add to get a fuller answer."""
    requests = []
    if not results[0].subject:
        requests.append("Add --range, with --aircraft and --aspect, to compare with a real pilot.")
    elif not all(each.background for each in results):
        requests.append(
            "Tally cannot tell what lies behind the aircraft. To compare with a real pilot, add --background with one "
            f"of: {', '.join(NAMED_BACKGROUNDS)}."
        )
    if any(each.needs_aircraft for each in results):
        requests.append(
            "Which aircraft is it? Its size in the picture does not fit the F-16 that Tally assumes. To compare with a "
            "real pilot, give --aircraft, even if it is f16, and check --range and --aspect."
        )
    if not all(each.seen for each in results):
        requests.append("If the aircraft is in a different place in each picture, give --at or --box once for each.")
    if any(each.may_be_missed for each in results):
        requests.append("Tally can miss it among scenery. To compare them, add the view without it, with --without.")
    elif any(each.seen and each.seen.needs_empty_picture for each in results):
        requests.append(
            "The scenery behind it is uneven. For a surer figure, add the same view without it, with --without."
        )
    elif any(each.seen and each.seen.bounds.low < each.seen.bounds.high for each in results):
        requests.append("A JPEG loses fine detail, so a PNG gives a surer figure.")
    if any(each.seen and each.seen.may_be_part for each in results):
        requests.append("Parts of the aircraft may have been missed. If its size above is wrong, give --box.")
    elif undecided := [each.seen for each in results if each.seen and each.real and each.real.realism is None]:
        if not all(seen.on_plain_sky for seen in undecided):
            requests.append("An aircraft against plain sky gives the surest verdict.")
        elif not all(seen.shows_shape for seen in undecided):
            requests.append("A nearer aircraft gives a surer verdict.")
    return requests


def _screenshot_fields(judged: JudgedScreenshot) -> dict[str, Any]:
    inputs, screen, seen, subject, background, real, may_be_missed, needs_aircraft = judged
    record = {
        "picture": inputs.shot.name,
        "margin": judged.margin,
        "margin_low": seen.bounds.low if seen else 0.0,
        "margin_high": seen.bounds.high if seen else None if may_be_missed else 0.0,
        "needs_without": seen.needs_empty_picture if seen else may_be_missed,
        "rect": list(seen.outline) if seen else None,
        "background": background,
        "background_estimated": inputs.without is None,
        "size_px": list(screen.size_px),
        "pixel_arcmin": screen.pixel_arcmin,
    }
    if inputs.turned:
        record["aspect_margin"] = seen.aspect_margin if seen else 0.0
    if not subject:
        return record
    if inputs.turned:
        record["real_aspect_margin"] = real and real.aspect_margin
    return record | {
        "real_margin": real and real.margin,
        "real_margin_low": real and real.bounds.low,
        "real_margin_high": real and real.bounds.high,
        "verdict": real and real.realism,
        "equal_range_m": real and real.equal_range_m,
        "range_m": subject.range_m,
        "real_surface": background and ground_of(background),
        "needs_aircraft": needs_aircraft,
        "true_length_px": subject.true_length_px(screen),
    }


def _screenshot_lines(judged: JudgedScreenshot) -> list[str]:
    """Return the lines that describe one screenshot, the aircraft in it, and how visible that is."""
    (shot, _, without, _), screen, seen, subject, background, real, may_be_missed, needs_aircraft = judged
    is_whole_screen = shot.surface.size == screen.size_px
    taken = (
        f"a whole screen of {screen.size_text} (for a crop, give --size)"
        if is_whole_screen
        else f"a crop from {screen.size_text}"
    )
    lines = [f"{shot.name}, taken as {'what the headset shows' if screen.monitor.px_per_deg else taken}"]
    if seen:
        source = "is from the picture without it" if without else "is estimated from round it"
        lines += [f"  The aircraft is {outline_text(seen)}. Its background {source}."]
    if subject:
        behind = f", {BACKGROUND_PHRASES[background]}" if background else ""
        lines += [
            f"  {subject.airframe.name} {ASPECT_PHRASES[subject.aspect]} at {range_text(subject.range_m)}{behind}. "
            f"Visibility: {visibility_text(subject.visibility_m)}.",
            f"  At true size and a field of view of {screen.fov_text}, "
            f"it would be {subject.true_length_px(screen):.1f} pixels across.",
        ]
    nothing = "Tally cannot find it there" if may_be_missed else "there is nothing there"
    lines += ["", f"  You           {margin_text(seen.margin, seen.bounds) if seen else nothing}"]
    if seen and seen.aspect_margin is not None:
        lines += [f"                {aspect_text(seen.aspect_margin)}"]
    if real and not needs_aircraft:
        lines += [f"  A real pilot  {real_margin_text(real.margin, real.bounds)}"]
        if real.aspect_margin is not None:
            lines += [f"                {aspect_text(real.aspect_margin)}"]
        lines += [f"  {sentence}" for sentence in verdict_sentences(judged.margin, real)]
    return lines
