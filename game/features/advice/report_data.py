"""The report for other programs: metres, and shares in which 1 is the whole."""

from collections.abc import Sequence

from ...documents.output import as_csv
from ...models.sims import origin_text
from ...visibility.phrases import CAVEAT
from ...visibility.ranges import Ranges, VisibilityCurve
from ...visibility.ranking import Case, Standing
from ...visibility.threshold_search import Stretch
from .report_columns import COST_COLUMNS, fields_by_task
from .report_summary import headline, light_text, spoken_of, verdict


def report_data(case: Case, standings: Sequence[Standing]) -> dict[str, object]:
    screen = case.screen
    monitor = case.screen.monitor
    return {
        "verdict": " ".join([headline(case, standings), *verdict(case, standings)]),
        "caveat": CAVEAT,
        "screen": {"width_px": screen.width_px, "height_px": screen.height_px, "fov_deg": screen.fov_deg}
        | vars(monitor),
        "aircraft": case.airframe.id,
        "aspect": case.aspect,
        "visibility_m": case.visibility_m,
        "haze": case.haze_mode,
        "background": case.background,
        "off_axis_deg": case.off_axis_deg,
        **_light(case),
        "real": _with_spreads(case.real_sight),
        "models": [
            _figures(rank, each) | _flaws(each) | _more(each) | {"origin": origin_text(each.model)}
            for rank, each in enumerate(standings, 1)
        ],
        "other_backgrounds": [
            {
                "background": other.background,
                **_light(other),
                "real": _with_spreads(other.real_sight),
                "models": [{"model": model.id} | _with_spreads(other.sight(model)) for model in spoken_of(standings)],
            }
            for other in case.others
        ],
    }


def report_csv(case: Case, standings: Sequence[Standing]) -> str:
    """One row for each model. A cell of flaws holds stretches such as 900-1800, with spaces between them."""
    shared = {"real_" + key: value for key, value in _spreads(case.real_sight).items()} | {
        "background": case.background,
        "off_axis_deg": case.off_axis_deg,
        "sensitivity": case.screen.monitor.sensitivity,
        **_light(case),
    }
    records = [
        _figures(rank, each)
        | {"real_" + key: value for key, value in case.real.by_name().items()}
        | {key: " ".join(f"{near:.0f}-{far:.0f}" for near, far in found) for key, found in _flaws(each).items()}
        | _more(each)
        | shared
        | {"origin": origin_text(each.model)}
        for rank, each in enumerate(standings, 1)
    ]
    return as_csv(list(records[0]), records)


def _light(case: Case) -> dict[str, object]:
    """The sun's angles are none in the standard light."""
    sun_deg, off_deg = case.sunlight.possible(case.background) if case.sunlight else (None, None)
    sky_cd_m2, veil_cd_m2 = case.sky_and_veil_cd_m2
    return {
        "sun_elevation_deg": sun_deg,
        "sun_from_sight_line_deg": off_deg,
        "real_sky_cd_m2": round(sky_cd_m2, 2),
        "real_veil_cd_m2": round(veil_cd_m2, 2),
        "light": light_text(case),
    }


def _spreads(sight: VisibilityCurve) -> dict[str, float]:
    """Such as detect_people_low_m."""
    spreads = {"people": sight.between_people(), "places": sight.between_places()}
    return {
        f"{key.removesuffix('_m')}_{between}_{end}_m": ranges.by_name()[key]
        for between, spread in spreads.items()
        for key in Ranges._fields
        for end, ranges in spread._asdict().items()
    }


def _with_spreads(sight: VisibilityCurve) -> dict[str, object]:
    return {**sight.ranges().by_name(), **_spreads(sight)}


def _more(standing: Standing) -> dict[str, object]:
    share = standing.search_share
    return {"matches": standing.matches, "search_share": share and round(share, 4), **_spreads(standing.sight)}


def _figures(rank: int, standing: Standing) -> dict[str, object]:
    """Return a model's name, rank and ranges, and the values behind its columns."""
    values = fields_by_task("share", standing.shares)
    for column in COST_COLUMNS:
        values |= column.fields(standing)
    return {
        "model": standing.model.id,
        **standing.ranges.by_name(),
        "name": standing.model.name,
        "rank": rank,
        **{key: round(value, 4) for key, value in values.items()},
    }


def _flaws(standing: Standing) -> dict[str, list[Stretch]]:
    costs = standing.costs
    found = {
        "grows_receding_m": costs.grows_receding_m,
        "fades_closing_m": costs.fades_closing_m,
        "gaps_m": costs.gaps_m,
    }
    return {key: [(round(near, 1), round(far, 1)) for near, far in each] for key, each in found.items()}
