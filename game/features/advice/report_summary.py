"""This module words the findings of the ranking report: its headline, verdict, conditions and flaws."""

from collections.abc import Sequence

from ...core.formatting import join_phrases
from ...core.units import altitude_text, range_text, range_unit
from ...models.built_in import MATCHED, MATCHED_ONLINE, NONE
from ...models.model import Model
from ...models.sims import full_name
from ...optics.displays import HEADSET_NOTE
from ...optics.settings import assumption_text, monitor_text, size_and_distance_text
from ...visibility.backgrounds import BACKGROUND_DISTANCE_M, CLEARANCE_M
from ...visibility.phrases import (
    ASPECT_PHRASES,
    BACKGROUND_PHRASES,
    HAZE_PHRASES,
    degrees_text,
    other_land_hint,
    percent_text,
    sun_text,
    threshold_range_text,
)
from ...visibility.ranges import Ranges, Spread
from ...visibility.ranking import ModelResult, ViewingConditions, is_match
from ...visibility.target import is_land
from ...visibility.threshold_search import RangeInterval
from ...world.weather import visibility_text

_MAX_STRETCHES = 3  # A sentence on a model's flaw lists this many intervals of range, and counts the rest.
_MIN_VEIL_SHARE = 0.001  # A veil of glare below this share of the sky's luminance changes no figure.
_THICK_HAZE_SHARE = 0.5  # At this share of the visibility, scenery has under a quarter of its contrast left.


def headline(case: ViewingConditions, results: Sequence[ModelResult]) -> str:
    """Return the report's first sentence, which names the best model and says whether it matches a real pilot."""
    best = results[0]
    real_pilot = f"a real pilot {BACKGROUND_PHRASES[case.background]}"
    here = "on this screen" + ("" if case.screen.monitor.sensitivity == 1 else ", for the eye that your drill measured")
    # The name of the model NONE would mislead, as in "None comes closest".
    name = "True size" if best.model is NONE else full_name(best.model)
    if len(results) == 1:
        return f"{name} {'matches' if best.matches else 'does not match'} {real_pilot} {here}."
    if best.matches:
        return f"{name} comes closest to {real_pilot} {here}."
    return f"No model here matches {real_pilot} {here}. {name} comes closest."


def verdict_models(results: Sequence[ModelResult]) -> list[Model]:
    """Return the models whose ranges the verdict gives for each background: the best model, and true size."""
    return [NONE] if results[0].model is NONE else [results[0].model, NONE]


def verdict(case: ViewingConditions, results: Sequence[ModelResult]) -> list[str]:
    """Return the paragraphs that follow the headline."""
    best = results[0].model
    aircraft = f"the {case.airframe.name} {ASPECT_PHRASES[case.aspect]}"
    return [
        " ".join([_ranges_paragraph(case, aircraft, best), *_matched_caveats(results)]),
        *(_ranges_paragraph(other, "it", best) for other in case.other_backgrounds),
        _search_paragraph(case, best),
        _uncertainty_paragraph(case),
    ]


def conditions(case: ViewingConditions) -> dict[str, str]:
    """Return a description of each condition that the models were judged under, by its label."""
    monitor = case.screen.monitor
    off_axis = f", {case.off_axis_deg:g}° right of the screen's centre" if case.off_axis_deg else ""
    monitor_description = monitor_text(monitor)
    if monitor.px_per_deg:
        monitor_description += f". {HEADSET_NOTE}"
    own_eye = {"Your eye": f"{monitor.sensitivity:.3g}× as sensitive as the usual one, going by your drill"}
    return {
        "Screen": f"{case.screen} field of view",
        "Monitor": assumption_text(monitor).replace(size_and_distance_text(monitor), monitor_description)
        or monitor_description,
        **(own_eye if monitor.sensitivity != 1 else {}),
        "Aircraft": f"{case.airframe.name} {ASPECT_PHRASES[case.aspect]}, "
        f"{BACKGROUND_PHRASES[case.background]}{off_axis}",
        "Visibility": f"{visibility_text(case.visibility_m)}, with {HAZE_PHRASES[case.haze_mode]}",
        "Light": light_text(case),
    }


def light_text(case: ViewingConditions) -> str:
    """Return a description of the sun, and of the sky's luminance and the glare that a real pilot would have."""
    sky_cd_m2, veil_cd_m2 = case.sky_and_veil_cd_m2
    sky = _luminance_text(sky_cd_m2)
    veil = _luminance_text(veil_cd_m2)
    if case.sunlight is None:
        return f"Standard daylight, with a real sky of {sky} and no glare"
    sunlight = case.sunlight.nearest_possible(case.background)
    angle = degrees_text(sunlight.off_deg)
    requested_angle = degrees_text(case.sunlight.off_deg)
    # The verdict covers other backgrounds too. Looking down at them limits the sun's angle from the line of sight.
    elsewhere = "".join(
        f"; {other_angle} {BACKGROUND_PHRASES[other.background]}"
        for other in case.other_backgrounds
        if (other_angle := degrees_text(case.sunlight.nearest_possible(other.background).off_deg)) != angle
    )
    nearest = "" if angle == requested_angle else f", as near to {requested_angle} as it can be"
    glaring = veil_cd_m2 > _MIN_VEIL_SHARE * sky_cd_m2
    glare = f"a veil of {veil} from glare in the eye and the canopy" if glaring else "no glare"
    return (
        f"Sun {sun_text(sunlight)} {BACKGROUND_PHRASES[case.background]}{nearest}{elsewhere}. "
        f"A real pilot has a clear sky of {sky} and {glare}; you have the monitor's picture. Glints are left out"
    )


def flaws(result: ModelResult) -> list[str]:
    """Return a sentence for each kind of artefact that the model shows, with the ranges at which it does so."""
    costs = result.side_effects
    descriptions = {
        "Grows while receding": costs.grows_receding_m,
        "Fades while closing": costs.fades_closing_m,
        "Seen farther off, but lost": costs.gaps_m,
    }
    return [f"{flaw} {_stretches_text(stretches_m)}." for flaw, stretches_m in descriptions.items() if stretches_m]


def spread_texts(ranges: Ranges, spread: Spread) -> list[str]:
    """Return the spread of each of the three ranges as "low–high", in the unit that the range is shown in.

    >>> spread_texts(Ranges(3704, 1852, 610), Spread(Ranges(2778, 741, 305), Ranges(5556, 2222, 1219)))
    ['1.5–3.0', '0.4–1.2', '1,000–4,000']
    """

    def end_text(end_m: float, beside_m: float) -> str:
        name, size_m = range_unit()
        if not range_text(beside_m).endswith(name):
            return altitude_text(end_m).split()[0]
        return f"{end_m / size_m:.{1 if end_m < 99.95 * size_m else 0}f}"

    return [
        "–".join(end_text(end_m, range_m) for end_m in ends_m) for range_m, *ends_m in zip(ranges, *spread, strict=True)
    ]


def _luminance_text(cd_m2: float) -> str:
    """Return a luminance to two significant figures, with its unit.

    >>> _luminance_text(2.84e7), _luminance_text(0.0314)
    ('28,000,000 cd/m²', '0.031 cd/m²')
    """
    return f"{float(f'{cd_m2:.2g}'):,.12g} cd/m²"


def _stretches_text(stretches_m: Sequence[RangeInterval]) -> str:
    """Return a phrase that lists stretches of range, such as "between 1.0 nm and 2.0 nm, at 3.0 nm"."""
    ends = [(range_text(near_m), range_text(far_m)) for near_m, far_m in stretches_m[:_MAX_STRETCHES]]
    phrases = [f"at {near}" if near == far else f"between {near} and {far}" for near, far in ends]
    more = len(stretches_m) - len(phrases)
    return ", ".join(phrases) + (f" and in {more} more" if more else "")


def _ranges_paragraph(case: ViewingConditions, aircraft: str, best: Model) -> str:
    """Return a paragraph that compares a real pilot's ranges with the player's, under the best model and none."""
    real = case.real_ranges
    yours = case.player_curve(best).ranges()
    unaided = case.player_curve(NONE).ranges()
    misses = _misses_text(yours.shares_of(real))
    text = (
        f"{BACKGROUND_PHRASES[case.background].capitalize()}, a real pilot would detect {aircraft} "
        f"at {threshold_range_text(real.detect_m)}, "
        f"and tell which way it points at {threshold_range_text(real.aspect_m)}. "
        f"With {_aid_name(best)} you would do so at {_detect_and_aspect_text(yours)}, which is "
        + (f"not a match: {misses}." if misses else "a match.")
    )
    if best is not NONE:
        text += f" With no help, it is {_detect_and_aspect_text(unaided)}."
    if case.background != "sky" and real.detect_m + BACKGROUND_DISTANCE_M > _THICK_HAZE_SHARE * case.visibility_m:
        text += " The haze is thick enough to wash out the scenery behind it, which helps."
    return text


def _matched_caveats(results: Sequence[ModelResult]) -> list[str]:
    """Return caveats on the Matched models: where they miss, and that a winning one was fitted to this observer."""
    best, *rest = results
    missing = (each for each in rest if each.model is MATCHED and not each.matches)
    sentences = [f"Matched misses here: {_misses_text(each.shares)}." for each in missing]
    fitted = MATCHED, MATCHED_ONLINE
    if best.model in fitted and len(unfitted := [each for each in rest if each.model not in fitted]) > 1:
        detect, aspect = map(percent_text, unfitted[0].shares)
        runner_up = f"{full_name(unfitted[0].model)} (detection {detect}, aspect {aspect})"
        sentences.insert(0, f"{best.model.name} is fitted to this observer; the best of the rest is {runner_up}.")
    return sentences


def _search_paragraph(case: ViewingConditions, best: Model) -> str:
    """Return a paragraph that compares the search ranges against each background."""
    sentences = [
        "All that is for someone who knows just where to look. "
        "If you know only roughly, you must search as it closes. These are the ranges by which half of searches end."
    ]
    for each in (case, *case.other_backgrounds):
        real = _search_result_text(each.real_ranges.search_m, "finds", "misses")
        yours = _search_result_text(each.player_curve(best).ranges().search_m, "find", "miss")
        share = each.search_share(best)
        sentences.append(
            f"{BACKGROUND_PHRASES[each.background].capitalize()}, a real pilot {real}, "
            f"and with {_aid_name(best)} you {yours}" + (f" ({percent_text(share)})." if share else ".")
        )
    return " ".join(sentences)


def _uncertainty_paragraph(case: ViewingConditions) -> str:
    """Return a paragraph on how much a real pilot's detection range varies between people and with the scenery."""
    cases = case, *case.other_backgrounds
    land = next(each for each in cases if is_land(each.background))
    people = _detection_spread_text(case.real_curve.between_people())
    places = _detection_spread_text(land.real_curve.between_places())
    return (
        f"Eyes differ: two real pilots in three would detect it at {people} {BACKGROUND_PHRASES[case.background]}. "
        f"Places differ too: {BACKGROUND_PHRASES[land.background]}, half of them give the usual pilot {places}. "
        f"The aircraft flies {altitude_text(CLEARANCE_M)} up, and another height can give a very different range. "
        f"{other_land_hint(each.background for each in cases)}"
    )


def _misses_text(shares: tuple[float, float]) -> str:
    """Return a phrase that gives the detection or aspect range where it differs from a real pilot's, or else "".

    `shares` holds those two ranges as fractions of the real pilot's.
    """
    named = zip(("detection", "aspect"), shares, strict=True)
    descriptions = [f"{task} is {percent_text(share)}" for task, share in named if not is_match(share)]
    return f"{join_phrases(descriptions)} of the real range" if descriptions else ""


def _aid_name(model: Model) -> str:
    return "no help" if model is NONE else model.name


def _search_result_text(search_m: float, finds: str, misses: str) -> str:
    """Return a phrase for the result of a search, using the given forms of the verbs. A range of 0 is a miss."""
    return f"{finds} it by {threshold_range_text(search_m)}" if search_m else f"usually {misses} it"


def _detect_and_aspect_text(ranges: Ranges) -> str:
    return f"{threshold_range_text(ranges.detect_m)} and {threshold_range_text(ranges.aspect_m)}"


def _detection_spread_text(spread: Spread) -> str:
    """Return the low and high detection ranges of a spread as a phrase."""
    low, high = (threshold_range_text(end.detect_m) for end in spread)
    return f"about {low}" if low == high else f"{low} to {high}"
