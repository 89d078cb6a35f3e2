"""This module gives the fairness report as JSON data and as CSV. Ranges are in metres, and a share of 1 is 100%."""

from collections.abc import Sequence

from ...documents.output import as_csv
from ...models.sims import origin_text
from ...optics.screen import Monitor
from ...visibility.phrases import CAVEAT
from ...visibility.target import ground_of
from . import summary
from .plan import FairnessPlan, PlayerSetup
from .result import DECIMALS, TASKS, TRICKS, FairnessResult


def fairness_data(results: Sequence[FairnessResult]) -> dict[str, object]:
    """Return the fairness report as a dict for JSON."""
    plan = results[0].plan
    return {
        "verdict": " ".join([summary.headline(results), *summary.verdict(results)]),
        "caveat": CAVEAT,
        **_condition_fields(plan),
        "models": [
            _summary_fields(each)
            | {
                "displays": [
                    _setup_fields(each, setup) | _surface_field(setup) | _trick_fields(each, setup)
                    for setup in plan.setups_in(plan.views[0])
                ],
                "cases": [_setup_fields(each, setup) | _surface_field(setup) for setup in plan.setups],
            }
            for each in results
        ],
    }


def fairness_csv(results: Sequence[FairnessResult]) -> str:
    """Return CSV with a row for each model, display, background and field of view.

    The cells for the gains from cheating are empty in the rows for which those were not measured.
    """
    records = [
        {"model": each.model.id}
        | _setup_fields(each, setup)
        | _condition_fields(each.plan)
        | _trick_fields(each, setup)
        | _summary_fields(each)
        | _surface_field(setup)
        for each in results
        for setup in each.plan.setups
    ]
    return as_csv(list(records[0]), records)


def _condition_fields(plan: FairnessPlan) -> dict[str, object]:
    return {
        "aircraft": plan.airframe.id,
        "aspect": plan.aspect,
        "visibility_m": float(plan.visibility_m),
        "haze": plan.haze_mode,
    }


def _summary_fields(result: FairnessResult) -> dict[str, object]:
    return {
        "model": result.model.id,
        "name": result.model.name,
        "origin": origin_text(result.model),
        "worst": result.worst.size,
        "spread": result.spread.size,
        "favours": summary.favoured_display(result),
        "gain": result.gain.size,
    }


def _setup_fields(result: FairnessResult, setup: PlayerSetup) -> dict[str, object]:
    screen = setup.screen
    ranges = result.ranges[setup]
    real = result.real[setup.background]
    return {
        "display": setup.display,
        "fov_deg": screen.fov_deg,
        "background": setup.background,
        **{f"{task}_share": round(share, DECIMALS) for task, share in zip(TASKS, result.shares(setup), strict=True)},
        **{f"{task}_m": round(ranges[number], 1) for number, task in enumerate(TASKS)},
        **{f"real_{task}_m": round(real[number], 1) for number, task in enumerate(TASKS)},
        "judged": setup.background in result.plan.judged_backgrounds,
        "width_px": screen.width_px,
        "height_px": screen.height_px,
        **_monitor_fields(screen.monitor),
    }


def _surface_field(setup: PlayerSetup) -> dict[str, object]:
    """Return the field that says which land or sea the background is. It is the CSV's last column."""
    return {"surface": ground_of(setup.background)}


def _trick_fields(result: FairnessResult, setup: PlayerSetup) -> dict[str, object]:
    """Return the range gained by each way of cheating, and the best false monitor. All are None if not measured."""
    tricks = result.tricks.get(setup)
    gains: dict[str, object] = {
        f"{task}_gain_{trick}": tricks and round(getattr(tricks, trick)[number], DECIMALS) + 0.0
        for trick in TRICKS
        for number, task in enumerate(TASKS)
    }
    return gains | {f"lie_{key}": value for key, value in _monitor_fields(tricks.declared if tricks else None).items()}


def _monitor_fields(monitor: Monitor | None) -> dict[str, object]:
    """Return the fields that describe a monitor. A headset's lengths are None, and with no monitor every field is."""
    flat_monitor = None if monitor and monitor.px_per_deg else monitor
    return {key: getattr(flat_monitor, key, None) for key in ("diagonal_m", "across", "distance_m")} | {
        key: getattr(monitor, key, None) for key in ("px_per_deg", "sky_cd_m2")
    }
