"""What the report says, in whichever format it is shown."""

from collections.abc import Sequence

from ...core.units import range_text
from ...models.built_in import MATCHED, NONE
from ...optics.settings import monitor_text
from ...study.costs import coarser, zoomed
from ...study.margins import Stretch
from ...study.ranking import TOLERANCE, Case, Standing
from ...study.specimen import VIEWS
from ...world.level import UNLIMITED_M
from ...world.weather import visibility_text

CAVEAT = (
    "These are predictions from published vision models that look at still pictures. The ranges are not checked on "
    "people. They are for someone who knows where to look. Matched is fitted to this same observer, so "
    "its agreement is no proof. The drill command measures your own eyes."
)
RANKING_KEY = (
    "Detect is where an approaching aircraft becomes visible, less any gaps; aspect is where you can tell which way "
    f"it points. Models are ranked by the worse of the two. Within {TOLERANCE:.0%} of the real eye is a match."
)
NO_FLAWS = "No model here grows while receding, fades while closing or has a gap in detection."
COST_HEADINGS = ("Half resolution", "Zoom", "Wingman", "Closure")

_HAZE = {"rows": "haze in 16 rows (the game's default)", "smooth": "smooth haze", "off": "the game's haze off"}
_BEHIND = {"sky": "against the sky", "cloud": "over cloud", "land": "over land", "sea": "over the sea"}
_MOST_STRETCHES = 3


def headline(standings: Sequence[Standing]) -> str:
    best = standings[0]
    if len(standings) == 1:
        return f"{best.model.name} {'matches' if best.matches else 'does not match'} a real eye on this screen."
    if best.matches:
        return f"On this screen, {best.model.name} comes closest to a real eye."
    return f"No model here matches a real eye on this screen. {best.model.name} comes closest."


def verdict(case: Case, standings: Sequence[Standing]) -> list[str]:
    """The sentences under the headline."""
    best, real = standings[0], case.real
    sentences = [
        f"A real pilot would detect the {case.airframe.name} {VIEWS[case.aspect]} at {reach_text(real.detect_m)}, "
        f"and tell which way it points at {reach_text(real.aspect_m)}.",
        f"With {best.model.name} you would do so at {' and '.join(map(reach_text, best.ranges[:2]))}.",
    ]
    if best.model is MATCHED and len(standings) > 2:
        sentences.append(f"Matched is fitted to this test; the best of the rest is {_with_shares(standings[1])}.")
    for each in standings[1:]:
        if each.model is NONE:
            detect, aspect = map(percent, each.shares)
            sentences.append(f"With no help you get {detect} of the detection range and {aspect} of the aspect range.")
    other = case.other
    yours, unaided = (reach_text(other.sight(model).ranges().detect_m) for model in (best.model, NONE))
    sentences.append(
        f"{_BEHIND[other.background].capitalize()}, a real pilot would detect it at {reach_text(other.real.detect_m)}, "
        f"and you at {yours}" + ("." if best.model is NONE else f", or {unaided} with no help.")
    )
    return sentences


def conditions(case: Case) -> dict[str, str]:
    return {
        "Screen": f"{case.screen} field of view",
        "Monitor": monitor_text(case.screen.monitor),
        "Aircraft": f"{case.airframe.name} {VIEWS[case.aspect]}, {_BEHIND[case.background]}",
        "Visibility": f"{visibility_text(case.visibility_m)}, with {_HAZE[case.haze_mode]}",
    }


def cost_key(case: Case) -> dict[str, str]:
    width_px, height_px = coarser(case.screen).size_px
    meanings = (
        f"The larger gain, in detection or aspect range, from dropping to {width_px}×{height_px}.",
        f"The larger gain, in detection or aspect range, from zooming to {round(zoomed(case.screen).fov_deg, 1):g}°.",
        "How oversized an aircraft is at 1,000 ft.",
        "How much it grows as it closes from 3,000 ft to 1,000 ft. A real one grows 3×.",
    )
    return dict(zip(COST_HEADINGS, meanings, strict=True))


def cost_cells(standing: Standing) -> list[str]:
    """Under COST_HEADINGS."""
    costs = standing.costs
    gains = (round(100 * max(gain)) for gain in (costs.coarser_gain, costs.zoom_gain))
    return [*(f"{gain:+}%" if gain else "0%" for gain in gains), f"{costs.wingman_scale:.2f}×", f"{costs.closure:.1f}×"]


def flaws(standing: Standing) -> list[str]:
    costs = standing.costs
    found = {
        "Grows while receding": costs.grows_receding_m,
        "Fades while closing": costs.fades_closing_m,
        "Seen farther off, but lost": costs.gaps_m,
    }
    return [f"{flaw} {_stretches_text(stretches_m)}." for flaw, stretches_m in found.items() if stretches_m]


def percent(share: float) -> str:
    return f"{share:.0%}"


def reach_text(range_m: float) -> str:
    """A range that the search may have run out before finding."""
    return f"over {range_text(range_m)}" if range_m >= UNLIMITED_M else range_text(range_m)


def _with_shares(standing: Standing) -> str:
    detect, aspect = map(percent, standing.shares)
    return f"{standing.model.name} (detection {detect}, aspect {aspect})"


def _stretches_text(stretches_m: Sequence[Stretch]) -> str:
    ends = [(range_text(near_m), range_text(far_m)) for near_m, far_m in stretches_m[:_MOST_STRETCHES]]
    phrases = [f"at {near}" if near == far else f"between {near} and {far}" for near, far in ends]
    more = len(stretches_m) - len(phrases)
    return ", ".join(phrases) + (f" and in {more} more" if more else "")
