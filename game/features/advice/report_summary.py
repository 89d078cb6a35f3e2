"""What the report says, in whichever format it is shown."""

from collections.abc import Sequence

from ...core.formatting import join_with_and
from ...core.units import altitude_text, range_text, range_unit
from ...models.built_in import MATCHED, MATCHED_ONLINE, NONE
from ...models.model import Model
from ...models.sims import full_name
from ...optics.displays import HEADSET_NOTE
from ...optics.settings import assumption_text, monitor_text, size_and_distance_text
from ...visibility.backgrounds import BEYOND_M
from ...visibility.phrases import BEHIND, HAZE, VIEWS, degrees_text, percent, reach_text, sun_text
from ...visibility.ranges import Ranges, Spread
from ...visibility.ranking import Case, Standing, is_match
from ...visibility.threshold_search import Stretch
from ...world.weather import visibility_text

_MOST_STRETCHES = 3
_LEAST_VEIL = 0.001  # of the sky's luminance; less changes no figure


def conditions(case: Case) -> dict[str, str]:
    monitor = case.screen.monitor
    off_axis = f", {case.off_axis_deg:g}° right of the screen's centre" if case.off_axis_deg else ""
    described = monitor_text(monitor) + f". {HEADSET_NOTE}" * bool(monitor.px_per_deg)
    drilled = {"Your eye": f"{monitor.sensitivity:.3g}× as sensitive as the usual one, going by your drill"}
    return {
        "Screen": f"{case.screen} field of view",
        "Monitor": assumption_text(monitor).replace(size_and_distance_text(monitor), described) or described,
        **(drilled if monitor.sensitivity != 1 else {}),
        "Aircraft": f"{case.airframe.name} {VIEWS[case.aspect]}, {BEHIND[case.background]}{off_axis}",
        "Visibility": f"{visibility_text(case.visibility_m)}, with {HAZE[case.haze_mode]}",
        "Light": light_text(case),
    }


def light_text(case: Case) -> str:
    sky_cd_m2, veil_cd_m2 = case.sky_and_veil_cd_m2
    sky = _luminance_text(sky_cd_m2)
    veil = _luminance_text(veil_cd_m2)
    if case.sunlight is None:
        return f"Standard daylight, with a real sky of {sky} and no glare"
    sunlight = case.sunlight.possible(case.background)
    off = degrees_text(sunlight.off_deg)
    asked = degrees_text(case.sunlight.off_deg)
    # The verdict speaks of other backgrounds too, and an eye that looks down cannot have the sun just anywhere.
    elsewhere = "".join(
        f"; {there} {BEHIND[other.background]}"
        for other in case.others
        if (there := degrees_text(case.sunlight.possible(other.background).off_deg)) != off
    )
    nearest = "" if off == asked else f", as near to {asked} as it can be"
    glaring = veil_cd_m2 > _LEAST_VEIL * sky_cd_m2
    glare = f"a veil of {veil} from glare in the eye and the canopy" if glaring else "no glare"
    return (
        f"Sun {sun_text(sunlight)} {BEHIND[case.background]}{nearest}{elsewhere}. "
        f"A real pilot has a clear sky of {sky} and {glare}; you have the monitor's picture. Glints are left out"
    )


def _luminance_text(cd_m2: float) -> str:
    """
    >>> _luminance_text(2.84e7), _luminance_text(0.0314)
    ('28,000,000 cd/m²', '0.031 cd/m²')
    """
    return f"{float(f'{cd_m2:.2g}'):,.12g} cd/m²"


def flaws(standing: Standing) -> list[str]:
    costs = standing.costs
    found = {
        "Grows while receding": costs.grows_receding_m,
        "Fades while closing": costs.fades_closing_m,
        "Seen farther off, but lost": costs.gaps_m,
    }
    return [f"{flaw} {_stretches_text(stretches_m)}." for flaw, stretches_m in found.items() if stretches_m]


def spread_texts(ranges: Ranges, spread: Spread) -> list[str]:
    """For each of TASKS, in the unit of the range that it stands beside.

    >>> spread_texts(Ranges(3704, 1852, 610), Spread(Ranges(2778, 741, 305), Ranges(5556, 2222, 1219)))
    ['1.5–3.0', '0.4–1.2', '1,000–4,000']
    """

    def figure(end_m: float, beside_m: float) -> str:
        name, size_m = range_unit()
        if not range_text(beside_m).endswith(name):
            return altitude_text(end_m).split()[0]
        return f"{end_m / size_m:.{1 if end_m < 99.95 * size_m else 0}f}"

    return [
        "–".join(figure(end_m, range_m) for end_m in ends_m) for range_m, *ends_m in zip(ranges, *spread, strict=True)
    ]


def _stretches_text(stretches_m: Sequence[Stretch]) -> str:
    ends = [(range_text(near_m), range_text(far_m)) for near_m, far_m in stretches_m[:_MOST_STRETCHES]]
    phrases = [f"at {near}" if near == far else f"between {near} and {far}" for near, far in ends]
    more = len(stretches_m) - len(phrases)
    return ", ".join(phrases) + (f" and in {more} more" if more else "")


_THICK = 0.5  # of the visibility, at which scenery has under a quarter of its contrast left
_WASHED_OUT = " The haze is thick enough to wash out the scenery behind it, which helps."


def headline(case: Case, standings: Sequence[Standing]) -> str:
    best = standings[0]
    real_eye = f"a real eye {BEHIND[case.background]}"
    here = "on this screen" + ("" if case.screen.monitor.sensitivity == 1 else ", for the eye that your drill measured")
    name = "True size" if best.model is NONE else full_name(best.model)  # "None comes closest" would mislead
    if len(standings) == 1:
        return f"{name} {'matches' if best.matches else 'does not match'} {real_eye} {here}."
    if best.matches:
        return f"{name} comes closest to {real_eye} {here}."
    return f"No model here matches {real_eye} {here}. {name} comes closest."


def spoken_of(standings: Sequence[Standing]) -> list[Model]:
    """The models whose ranges the verdict gives over each background: the best, and no help."""
    return [NONE] if standings[0].model is NONE else [standings[0].model, NONE]


def verdict(case: Case, standings: Sequence[Standing]) -> list[str]:
    """The paragraphs under the headline."""
    best = standings[0].model
    aircraft = f"the {case.airframe.name} {VIEWS[case.aspect]}"
    return [
        " ".join([_ranges(case, aircraft, best), *_about_matched(standings)]),
        *(_ranges(other, "it", best) for other in case.others),
        _searching(case, best),
        _uncertainty(case),
    ]


def _ranges(case: Case, aircraft: str, best: Model) -> str:
    real = case.real
    yours = case.sight(best).ranges()
    unaided = case.sight(NONE).ranges()
    misses = _misses(yours.shares_of(real))
    return (
        f"{BEHIND[case.background].capitalize()}, a real pilot would detect {aircraft} at {reach_text(real.detect_m)}, "
        f"and tell which way it points at {reach_text(real.aspect_m)}. "
        f"With {_help(best)} you would do so at {_both(yours)}, which is "
        + (f"not a match: {misses}." if misses else "a match.")
        + ("" if best is NONE else f" With no help, it is {_both(unaided)}.")
        + (_WASHED_OUT if case.background != "sky" and real.detect_m + BEYOND_M > _THICK * case.visibility_m else "")
    )


def _about_matched(standings: Sequence[Standing]) -> list[str]:
    """Its name and its fit would otherwise flatter it."""
    best, *rest = standings
    missing = (each for each in rest if each.model is MATCHED and not each.matches)
    said = [f"Matched misses here: {_misses(each.shares)}." for each in missing]
    fitted = MATCHED, MATCHED_ONLINE
    if best.model in fitted and len(unfitted := [each for each in rest if each.model not in fitted]) > 1:
        detect, aspect = map(percent, unfitted[0].shares)
        runner_up = f"{full_name(unfitted[0].model)} (detection {detect}, aspect {aspect})"
        said.insert(0, f"{best.model.name} is fitted to this observer; the best of the rest is {runner_up}.")
    return said


def _searching(case: Case, best: Model) -> str:
    said = [
        "All that is for someone who knows just where to look. "
        "If you know only roughly, you must search as it closes. These are the ranges by which half of searches end."
    ]
    for each in (case, *case.others):
        yours_m = each.sight(best).ranges().search_m
        share = each.search_share(best)
        said.append(
            f"{BEHIND[each.background].capitalize()}, a real pilot {_finds(each.real.search_m, 'finds', 'misses')}, "
            f"and with {_help(best)} you {_finds(yours_m, 'find', 'miss')}"
            + (f" ({percent(share)})." if share else ".")
        )
    return " ".join(said)


def _uncertainty(case: Case) -> str:
    land = next(each for each in (case, *case.others) if each.background == "land")
    return (
        f"Eyes differ: two real pilots in three would detect it at {_span(case.real_sight.between_people())} "
        f"{BEHIND[case.background]}. Places differ too: over land, "
        f"half of them give the usual pilot {_span(land.real_sight.between_places())}."
    )


def _misses(shares: tuple[float, float]) -> str:
    named = zip(("detection", "aspect"), shares, strict=True)
    found = [f"{task} is {percent(share)}" for task, share in named if not is_match(share)]
    return f"{join_with_and(found)} of the real range" if found else ""


def _help(model: Model) -> str:
    return "no help" if model is NONE else model.name


def _finds(search_m: float, finds: str, misses: str) -> str:
    return f"{finds} it by {reach_text(search_m)}" if search_m else f"usually {misses} it"


def _both(ranges: Ranges) -> str:
    return f"{reach_text(ranges.detect_m)} and {reach_text(ranges.aspect_m)}"


def _span(spread: Spread) -> str:
    low, high = (reach_text(end.detect_m) for end in spread)
    return f"about {low}" if low == high else f"{low} to {high}"
