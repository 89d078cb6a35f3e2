"""The fairness findings for other programs: metres, and shares in which 1 is the whole."""

from collections.abc import Sequence

from ...documents.output import as_csv
from ...models.sims import origin_text
from ...optics.screen import Monitor
from ...visibility.phrases import CAVEAT
from . import summary
from .plan import Plan, PlayerSetup
from .result import DIGITS, TASKS, TRICKS, FairnessResult


def fairness_data(outcomes: Sequence[FairnessResult]) -> dict[str, object]:
    plan = outcomes[0].plan
    return {
        "verdict": " ".join([summary.headline(outcomes), *summary.verdict(outcomes)]),
        "caveat": CAVEAT,
        **_conditions(plan),
        "models": [
            _summary(each)
            | {
                "displays": [_figures(each, seat) | _tricks(each, seat) for seat in plan.seats_in(plan.views[0])],
                "cases": [_figures(each, seat) for seat in plan.seats],
            }
            for each in outcomes
        ],
    }


def fairness_csv(outcomes: Sequence[FairnessResult]) -> str:
    """One row for each model, display and view. The cells of tricks are empty where none was tried."""
    records = [
        {"model": each.model.id} | _figures(each, seat) | _conditions(each.plan) | _tricks(each, seat) | _summary(each)
        for each in outcomes
        for seat in each.plan.seats
    ]
    return as_csv(list(records[0]), records)


def _conditions(plan: Plan) -> dict[str, object]:
    return {
        "aircraft": plan.airframe.id,
        "aspect": plan.aspect,
        "visibility_m": float(plan.visibility_m),
        "haze": plan.haze_mode,
    }


def _summary(outcome: FairnessResult) -> dict[str, object]:
    return {
        "model": outcome.model.id,
        "name": outcome.model.name,
        "origin": origin_text(outcome.model),
        "worst": outcome.worst.size,
        "spread": outcome.spread.size,
        "favours": summary.favoured(outcome),
        "gain": outcome.gain.size,
    }


def _figures(outcome: FairnessResult, seat: PlayerSetup) -> dict[str, object]:
    screen = seat.screen
    ranges = outcome.ranges[seat]
    real = outcome.real[seat.background]
    return {
        "display": seat.display,
        "fov_deg": screen.fov_deg,
        "background": seat.background,
        **{f"{task}_share": round(share, DIGITS) for task, share in zip(TASKS, outcome.shares(seat), strict=True)},
        **{f"{task}_m": round(ranges[number], 1) for number, task in enumerate(TASKS)},
        **{f"real_{task}_m": round(real[number], 1) for number, task in enumerate(TASKS)},
        "judged": seat.background in outcome.plan.judged_backgrounds,
        "width_px": screen.width_px,
        "height_px": screen.height_px,
        **_monitor(screen.monitor),
    }


def _tricks(outcome: FairnessResult, seat: PlayerSetup) -> dict[str, object]:
    tricks = outcome.tricks.get(seat)
    gains: dict[str, object] = {
        f"{task}_gain_{trick}": tricks and round(getattr(tricks, trick)[number], DIGITS) + 0.0
        for trick in TRICKS
        for number, task in enumerate(TASKS)
    }
    return gains | {f"lie_{key}": value for key, value in _monitor(tricks.declared if tricks else None).items()}


def _monitor(monitor: Monitor | None) -> dict[str, object]:
    """A headset has no lengths."""
    desk = None if monitor and monitor.px_per_deg else monitor
    return {key: getattr(desk, key, None) for key in ("diagonal_m", "across", "distance_m")} | {
        key: getattr(monitor, key, None) for key in ("px_per_deg", "sky_cd_m2")
    }
