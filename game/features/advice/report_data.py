"""This module gives the ranking report as JSON data and as CSV. Ranges are in metres, and a share of 1 is 100%."""

from collections.abc import Sequence

from ...documents.output import as_csv
from ...models.sims import origin_text
from ...visibility.phrases import CAVEAT
from ...visibility.ranges import Ranges, VisibilityCurve
from ...visibility.ranking import ModelResult, ViewingConditions
from ...visibility.target import ground_of
from ...visibility.threshold_search import RangeInterval
from .report_columns import COST_COLUMNS, fields_by_task
from .report_summary import headline, light_text, verdict, verdict_models


def report_data(case: ViewingConditions, results: Sequence[ModelResult]) -> dict[str, object]:
    """Return the ranking report as a dict for JSON."""
    screen = case.screen
    monitor = case.screen.monitor
    return {
        "verdict": " ".join([headline(case, results), *verdict(case, results)]),
        "caveat": CAVEAT,
        "screen": {"width_px": screen.width_px, "height_px": screen.height_px, "fov_deg": screen.fov_deg}
        | vars(monitor),
        "aircraft": case.airframe.id,
        "aspect": case.aspect,
        "visibility_m": case.visibility_m,
        "haze": case.haze_mode,
        "background": case.background,
        "surface": ground_of(case.background),
        "off_axis_deg": case.off_axis_deg,
        **_light_fields(case),
        "real": _range_and_spread_fields(case.real_curve),
        "models": [
            _model_fields(rank, each)
            | _flaw_fields(each)
            | _match_and_spread_fields(each)
            | {"origin": origin_text(each.model)}
            for rank, each in enumerate(results, 1)
        ],
        "other_backgrounds": [
            {
                "background": other.background,
                "surface": ground_of(other.background),
                **_light_fields(other),
                "real": _range_and_spread_fields(other.real_curve),
                "models": [
                    {"model": model.id} | _range_and_spread_fields(other.player_curve(model))
                    for model in verdict_models(results)
                ],
            }
            for other in case.other_backgrounds
        ],
    }


def report_csv(case: ViewingConditions, results: Sequence[ModelResult]) -> str:
    """Return CSV with a row for each model. A flaw's cell lists intervals of range, such as "900-1800 2500-2600"."""
    shared = {"real_" + key: value for key, value in _spread_fields(case.real_curve).items()} | {
        "background": case.background,
        "off_axis_deg": case.off_axis_deg,
        "sensitivity": case.screen.monitor.sensitivity,
        **_light_fields(case),
    }
    records = [
        _model_fields(rank, each)
        | {"real_" + key: value for key, value in case.real_ranges.by_name().items()}
        | {
            key: " ".join(f"{near:.0f}-{far:.0f}" for near, far in stretches)
            for key, stretches in _flaw_fields(each).items()
        }
        | _match_and_spread_fields(each)
        | shared
        | {"origin": origin_text(each.model), "surface": ground_of(case.background)}
        for rank, each in enumerate(results, 1)
    ]
    return as_csv(list(records[0]), records)


def _light_fields(case: ViewingConditions) -> dict[str, object]:
    """Return the fields that describe the light. The sun's angles are None in the standard light."""
    sun_deg, off_deg = case.sunlight.nearest_possible(case.background) if case.sunlight else (None, None)
    sky_cd_m2, veil_cd_m2 = case.sky_and_veil_cd_m2
    return {
        "sun_elevation_deg": sun_deg,
        "sun_from_sight_line_deg": off_deg,
        "real_sky_cd_m2": round(sky_cd_m2, 2),
        "real_veil_cd_m2": round(veil_cd_m2, 2),
        "light": light_text(case),
    }


def _spread_fields(curve: VisibilityCurve) -> dict[str, float]:
    """Return how far each range varies between people and with the scenery, under keys like "detect_people_low_m"."""
    spreads = {"people": curve.between_people(), "places": curve.between_places()}
    return {
        f"{key.removesuffix('_m')}_{between}_{end}_m": ranges.by_name()[key]
        for between, spread in spreads.items()
        for key in Ranges._fields
        for end, ranges in spread._asdict().items()
    }


def _range_and_spread_fields(curve: VisibilityCurve) -> dict[str, object]:
    return {**curve.ranges().by_name(), **_spread_fields(curve)}


def _match_and_spread_fields(result: ModelResult) -> dict[str, object]:
    share = result.search_share
    return {"matches": result.matches, "search_share": share and round(share, 4), **_spread_fields(result.curve)}


def _model_fields(rank: int, result: ModelResult) -> dict[str, object]:
    """Return a model's name, rank and ranges, and the values behind its columns."""
    values = fields_by_task("share", result.shares)
    for column in COST_COLUMNS:
        values |= column.fields(result)
    return {
        "model": result.model.id,
        **result.ranges.by_name(),
        "name": result.model.name,
        "rank": rank,
        **{key: round(value, 4) for key, value in values.items()},
    }


def _flaw_fields(result: ModelResult) -> dict[str, list[RangeInterval]]:
    """Return the stretches of range, as (near, far), in which the model shows each kind of artefact."""
    costs = result.side_effects
    stretches = {
        "grows_receding_m": costs.grows_receding_m,
        "fades_closing_m": costs.fades_closing_m,
        "gaps_m": costs.gaps_m,
    }
    return {key: [(round(near, 1), round(far, 1)) for near, far in each] for key, each in stretches.items()}
