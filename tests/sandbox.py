"""This module confines a simulated player to one folder, and makes its game repeatable and cheap to run."""

import copy
import os
import random
import shutil
from functools import cache
from pathlib import Path
from unittest import mock

import pygame
from recorded import HEADER, JET, flights, near_equator

from game.core import units
from game.core.errors import InputError
from game.core.jobs import finish
from game.core.places import list_folder
from game.render.scenery.land_cover.terrain import Terrain
from game.shell.devices.opentrack import HeadTracker

ROOT = Path(__file__).resolve().parent.parent
_SHARED_TERRAIN_SEEDS = 2
_FRESH_TERRAIN_CHANCE = 0.01


class Sandbox:
    """Makes TALLYSIM_HOME the player's whole computer, with files to open, until an ExitStack closes.

    The file browser cannot list any other folder, and head tracking listens on a port that nothing sends to.
    """

    def __init__(self, stack, seed):
        self.home = Path(os.environ["TALLYSIM_HOME"]).resolve()
        self.recordings = _save_recordings(self.home / "Documents" / "Tacview")
        self.screenshots = _save_screenshots(self.home / "Pictures" / "Screenshots")
        for number, path in enumerate([*self.recordings, *self.screenshots]):
            os.utime(path, (1e9 + number,) * 2)
        self.other_files = [
            *sorted(ROOT.glob("levels/*")),
            *sorted(ROOT.glob("docs/examples/*")),
            ROOT / "sprites/kc135.toml",
            ROOT / "LICENSE",
            ROOT / "gone.toml",
        ]
        random.seed(seed)
        units.set_unit_system("aviation")
        stack.enter_context(mock.patch.dict(os.environ, HOME=str(self.home), USERPROFILE=str(self.home)))
        replacements = {
            "secrets.randbelow": random.randrange,
            "time.strftime": lambda pattern, *_: pattern.replace("%", ""),
            "game.features.training.drill.round.Random": lambda: random.Random(random.random()),
            "game.shell.menus.file_browser.list_folder": self._list_folder,
            "game.shell.devices.opentrack.HeadTracker": _PrivateHeadTracker,
            "game.render.renderer.Terrain": _cheap_terrain,
        }
        for target, replacement in replacements.items():
            stack.enter_context(mock.patch(target, replacement))

    def _list_folder(self, folder, suffixes):
        if not folder.is_relative_to(self.home):
            raise InputError("This folder is outside the sandbox.")
        return list_folder(folder, suffixes)


class _PrivateHeadTracker(HeadTracker):
    def __init__(self, port):
        super().__init__(0)
        self.port = port


@cache
def _painted_terrain(seed, surface):
    terrain = Terrain(seed, surface)
    finish(terrain.paint())
    return terrain


def _cheap_terrain(seed, surface):
    """Return land that is already painted, or now and then new land, which takes as long as 20 frames to paint."""
    if random.random() < _FRESH_TERRAIN_CHANCE:
        return Terrain(seed, surface)
    terrain = copy.copy(_painted_terrain(seed % _SHARED_TERRAIN_SEEDS, surface))
    terrain.seed = seed
    return terrain


def _save_recordings(folder):
    """Fill a folder with the sample recordings, one that has an unknown type and one that is bad. Return the paths."""
    shutil.copytree(ROOT / "tests/data/recordings", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "levels/first-fight.acmi", folder)
    routes = [lambda time_s, row=row: near_equator(300 * row, 200 * time_s, 3000) for row in range(3)]
    types = [f"{JET},Pilot=Ash", "Type=Air+FixedWing,Name=Mystery", "Type=Air+FixedWing,Name=Enigma"]
    (folder / "unknown-types.acmi").write_text(HEADER + flights(routes, range(20), types), encoding="utf-8")
    (folder / "bad.acmi").write_text("This is no recording.", encoding="utf-8")
    return sorted(folder.iterdir())


def _save_screenshots(folder):
    """Fill a folder with the game's own pictures, and a sky with and without a central aircraft. Return the paths."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in ROOT.glob("tests/data/golden/c*.png"):
        shutil.copy(path, folder)
    picture = pygame.Surface((320, 180))
    picture.fill((164, 194, 228))
    pygame.image.save(picture, folder / "empty.png")
    for name, colour in ("dark", (60, 64, 70)), ("faint", (140, 165, 195)):
        picture.fill(colour, (156, 88, 8, 4))
        pygame.image.save(picture, folder / f"{name}.png")
    return sorted(folder.iterdir())
