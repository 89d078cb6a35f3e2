"""This module builds the menu that sets the hour, weather and surface. The picture behind it shows each change."""

import math

from ...core.arrays import clamp
from ...core.formatting import clock_position
from ...core.stepping import available_directions, cycle_choice, next_stop
from ...core.units import altitude_text, height_unit, range_unit
from ...ui.menu import MenuItem, MenuListing
from ...world.level import DEFAULT_CLOUD_BASE_M, SURFACES, UNLIMITED_VISIBILITY_M, Sun, is_open_sea
from ...world.weather import time_of_day_choices, time_of_day_name, visibility_text
from ..game import Game

_VISIBILITIES = 0.5, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100, 150  # These are in the player's unit of range.
_COVERS = tuple(tenths / 10 for tenths in range(11))
_BASES = {
    "ft": (1000, 2000, *range(3000, 12_000, 1500), *range(12_000, 40_001, 4000)),
    "m": (300, *range(500, 12_001, 500)),
}
_CONTRAIL_ALTITUDES = {"ft": range(0, 40_001, 5000), "m": range(0, 12_001, 1500)}


def _visibilities_m() -> list[float]:
    return [*(each * range_unit().size for each in _VISIBILITIES), UNLIMITED_VISIBILITY_M]


def step_visibility(game: Game, step: int) -> float:
    """Choose the next higher visibility if `step` is 1, or the next lower if it is -1. Return it in metres."""
    chosen_m = next_stop(_visibilities_m(), game.world.weather_at(game.time_s).visibility_m, step)
    game.world.choose_visibility(chosen_m, game.time_s)
    return chosen_m


def weather_listing(game: Game) -> MenuListing:
    """Return the weather menu. Its items look up `game.world` when used, since a reload may replace that meanwhile."""
    weather = game.world.weather_at(game.time_s)
    sun = game.world.sun_at(game.time_s)
    base_m = weather.cloud_base_m
    cover = weather.cloud_cover
    names = [name for name, _ in time_of_day_choices(sun)]
    hour = names.index(time_of_day_name(sun))
    bases_m = [each * height_unit().size for each in _BASES[height_unit().name]]

    def step_hour(step: int) -> None:
        level_sun = game.world.own_sun_at(game.time_s)
        _, chosen = time_of_day_choices(level_sun)[clamp(hour + step, 0, len(names) - 1)]
        choose_sun(Sun(sun.bearing if game.world.chosen_sun else level_sun.bearing, chosen.elevation))

    def step_bearing(step: int) -> None:
        choose_sun(Sun((sun.bearing + step * 30) % 360, sun.elevation))

    def choose_sun(chosen: Sun) -> None:
        game.world.chosen_sun = None if chosen == game.world.own_sun_at(game.time_s) else chosen

    def step_cover(step: int) -> None:
        game.world.choose_cloud((base_m or DEFAULT_CLOUD_BASE_M, next_stop(_COVERS, cover, step)), game.time_s)

    def step_base(step: int) -> None:
        game.world.choose_cloud((next_stop(bases_m, base_m or DEFAULT_CLOUD_BASE_M, step), cover), game.time_s)

    height = f"{abs(sun.elevation):.0f}° {'above' if sun.elevation >= 0 else 'below'} the horizon"
    clock = clock_position(sun.bearing - game.sightlines().camera.heading_deg)
    items = [
        MenuItem(
            "Hour", None, f"The sun is {height}.", names[hour], step_hour, available_directions(range(len(names)), hour)
        ),
        MenuItem("The sun is at", None, f"Bearing {round(sun.bearing) % 360:03d}°.", f"{clock} o’clock", step_bearing),
        MenuItem(
            "Visibility",
            None,
            "{-} and {=} change it in flight.",
            visibility_text(weather.visibility_m),
            lambda step: step_visibility(game, step),
            available_directions(_visibilities_m(), weather.visibility_m),
        ),
        MenuItem(
            "Cloud cover",
            None,
            "How much of the layer is cloud.",
            f"{cover:.0%}",
            step_cover,
            available_directions(_COVERS, cover),
        ),
    ]
    if base_m is not None:
        directions = available_directions(bases_m, base_m)
        items.append(
            MenuItem("Cloud base", None, "The haze lies below it.", altitude_text(base_m), step_base, directions)
        )
    items.append(_contrails_item(game))
    if not game.world.finds_surface:
        items.append(_surface_item(game))
    return MenuListing("Weather and hour", items, in_corner=True)


def _contrails_item(game: Game) -> MenuItem:
    """Return the item that sets the contrail altitude. Its highest step is infinite, and turns contrails off."""
    above_m = game.world.contrails_above_m
    own_m = game.world.level.forecast.contrails_above
    altitudes_m = {each * height_unit().size for each in _CONTRAIL_ALTITUDES[height_unit().name]}
    # All stops are equally far from infinity, so `next_stop` takes the first. That must be the highest.
    stops_m = sorted({*altitudes_m, math.inf if own_m is None else own_m, math.inf}, reverse=True)
    now_m = math.inf if above_m is None else above_m

    def step_altitude(step: int) -> None:
        chosen_m = next_stop(stops_m, now_m, step)
        game.world.contrails_above_m = None if chosen_m == math.inf else chosen_m

    shown = "none" if above_m is None else altitude_text(above_m)
    about = "Higher aircraft leave a contrail."
    return MenuItem("Contrails above", None, about, shown, step_altitude, available_directions(stops_m, now_m))


def _surface_item(game: Game) -> MenuItem:
    """Return the item that steps through the kinds of land. Over open sea, there is nothing to choose."""
    if is_open_sea(game.world.level.scenery):
        return MenuItem("Surface", None, "There is no land in sight.", "Sea")

    def step_surface(step: int) -> None:
        world = game.world
        chosen = cycle_choice(world.surface, SURFACES, step)
        world.chosen_surface = None if chosen == world.level.scenery.surface else chosen

    return MenuItem("Surface", None, "What covers the land.", game.world.surface.capitalize(), step_surface)
