"""This module builds small levels and measures their pixels, with none of the game's own colour code."""

import tomllib
from pathlib import Path

import numpy as np
import pygame

from game.models.catalogue import find_model
from game.optics.camera import Camera
from game.optics.screen import Screen
from game.optics.sightlines import Sightlines
from game.render.projection import Projection
from game.render.renderer import Quality, Renderer
from game.world.level import load_level
from game.world.world import World

NM = 1852.0
FT = 0.3048
RENDERER = Renderer()  # Tests share this only to save time.
EYE = (0.0, 0.0, 3000.0)


def still(aircraft="f16", east=0.0, north=1000.0, up=3000.0, heading=90, more=""):
    return (
        f'[[flight]]\naircraft = "{aircraft}"\nposition = ["{east:.4f} m", "{north:.4f} m"]\n'
        f'altitude = "{up:.4f} m"\nheading = {heading}\nspeed = "0 kt"\n{more}\n'
    )


def write_level(folder, text, name="level.toml"):
    tomllib.loads(text)
    path = Path(folder) / name
    path.write_text(text, encoding="utf-8")
    return str(path)


def world_of(folder, text):
    return World(load_level(write_level(folder, f"format = 1\n{text}")))


def sight(world, camera=None, model="none", screen=None, haze="off", time_s=0.0):
    sightlines = Sightlines(world.at(time_s), camera or Camera.looking(EYE), haze)
    return Projection(sightlines, screen or Screen(), find_model(model))


def rgb(surface):
    return pygame.surfarray.array3d(surface).transpose(1, 0, 2)


def render(projection, crop=None, textured=True, coarseness=0, renderer=RENDERER, render_target=None):
    """Render a projection or a draw list, and return RGB bytes of shape (rows, columns, 3)."""
    crops = [(getattr(projection, "draw_list", projection), pygame.Rect(crop or (0, 0, *projection.screen.size_px)))]
    return rgb(renderer.draw(crops, Quality(textured, coarseness), render_target)[0])


def luminance(pixels):
    share = pixels / 255
    return np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]


def contrast(projection, crop=None, textured=True):
    """Return each pixel's change in luminance, relative to the same picture with no aircraft."""
    drawn = getattr(projection, "draw_list", projection)
    with_aircraft, without = (luminance(render(each, crop, textured)) for each in (drawn, drawn.without(slice(None))))
    return with_aircraft / without - 1


def middle(screen, side_px):
    return (screen.width_px - side_px) // 2, (screen.height_px - side_px) // 2, side_px, side_px
