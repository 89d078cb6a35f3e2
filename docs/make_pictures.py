"""This script remakes every picture in the README and the docs, and the Windows icon. It needs Pillow."""

import os
import shlex
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import get_args
from unittest.mock import patch

DOCS = Path(__file__).resolve().parent
sys.path[:0] = str(DOCS.parent), str(DOCS.parent / "tests")

from game.cli import set_environment

set_environment()

import pygame
from PIL import Image
from rig import Rig

from game import render_aircraft, render_frame
from game.cli import main
from game.core.units import NM_M, range_text
from game.features.explore.frame import take_shot
from game.features.fight.computer_pilot import SKILLS
from game.features.fight.duel import BANDIT, PLAYER
from game.models.built_in import NONE, SCALING_MODELS, TECHNIQUE_MODELS
from game.models.catalogue import BUILT_IN
from game.optics.camera import head_toward
from game.optics.screen import Monitor, Screen
from game.render.pixels import new_surface
from game.shell.game import Game
from game.shell.loop import Loop
from game.ui.close_up import SIDE_PX, make_close_up
from game.ui.icon import draw_icon
from game.ui.text import MUTED, NAVY, draw_text
from game.ui.view import View
from game.visibility.ranking import ViewingConditions
from game.visibility.target import BACKGROUNDS
from game.world.airframes.airframe import load_airframe
from game.world.level import Surface, load_level

SCREENS = ",".join(f"chihirobelmo@{size}" for size in ("1280x720", "1366x768", "1920x1080", "2560x1440", "3840x2160"))
AIDS_RANGE_NM = 3
DEBRIEF_AT_S = 25
FIGHT_AT_S = 22
COMMANDS = {
    "sunset": "shot sunset --no-hud",
    "advice": "report --sim bms --display 24-1080p",
    "side-by-side": "shot --select Texaco --follow --loupe --compare none,serfoss,chihirobelmo,sanpat1,sanpat2,matched",
    "screens": f"shot --select 'Flanker 1' --follow --chart --compare {SCREENS}",
    "instruments": "shot --select 'Viper 1' --labels --loupe --chart --inset",
    "coast": "shot coast",
    "cockpit": "shot --view cockpit --select 'Viper 4' --fov 85 --time 50",
    "formulas": "sheet " + " ".join(f"--model {model.id}" for model in SCALING_MODELS),
    "techniques": "sheet " + " ".join(f"--model {model.id}" for model in TECHNIQUE_MODELS),
}
JUDGED_LEVEL = """
camera = { altitude = "10000 ft", pitch = 7 }
weather = { visibility = "20 nm" }
flight = [{ position = ["0 nm", "1.985 nm"], altitude = "11481 ft", heading = 90 }]
"""
JUDGED_AIRCRAFT_PX = 550, 183  # This is where the judge's page shows the middle of that level's picture.
SURFACE_LEVEL = """
camera = {{ altitude = "10000 ft", pitch = -14 }}
weather = {{ visibility = "40 nm" }}
scenery = {{ surface = "{surface}" }}
flight = [{{ position = ["0 m", "120 m"], altitude = "9830 ft", heading = 60 }}]
"""


def animation(path: Path) -> None:
    """Save a GIF of four aircraft in a turn, with the model changed every second and a half."""
    game, frames = Game(load_level("patrol"), Monitor()), []
    game.selected = 0
    game.camera_control.look(-4, 2)
    for number in range(72):
        game.jump_to(number / 12)
        view = View(BUILT_IN[("none", "serfoss", "sanpat2", "matched")[number // 18]], 60)
        view.show_loupe, view.loupe_factor = True, 10
        surface, _ = take_shot(game, view, (854, 480))
        frames.append(Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB")))
    palette = frames[30].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=80, loop=0)


def aids(path: Path) -> None:
    """Save one distant fighter at true size, enlarged and with a dot, with its pixels magnified."""
    captions = {"none": "True size", "serfoss": "Enlarged", "dot-2": "With a dot"}
    width_px, height_px, factor, gap_px = 20, 9, 14, 8
    step_px = width_px * factor + gap_px
    surface = new_surface((len(captions) * step_px + gap_px, height_px * factor + 70))
    surface.fill(NAVY)
    for column, (model, caption) in enumerate(captions.items()):
        pixels = render_aircraft(model, AIDS_RANGE_NM * NM_M, aspect="top", side_px=width_px + 1)
        picture = pygame.surfarray.make_surface(pixels.swapaxes(0, 1))
        crop = picture.subsurface(0, (width_px + 1 - height_px) // 2, width_px, height_px)
        box = surface.blit(pygame.transform.scale_by(crop, factor), (gap_px + column * step_px, 36))
        draw_text(surface, caption, box.move(0, -7).midtop, 18, bold=True, anchor="midbottom")
    note = f"An F-16 that is {AIDS_RANGE_NM} nautical miles away, on a laptop. Each square is one pixel of the screen."
    draw_text(surface, note, surface.get_rect().move(0, -8).midbottom, 15, MUTED, anchor="midbottom")
    pygame.image.save(surface, path)


def screenshot(path: Path, command: str, play: Callable[[Rig], None]) -> None:
    """Launch the game from a command line, let a script play it, and save the window once all its figures are ready."""

    def run(loop: Loop, *_: object) -> None:
        rig = Rig.around(loop)
        play(rig)
        for _ in range(600):  # Let the opening notices expire.
            rig.game.notices.update(0.1)
        while rig.window.pages.work() or rig.game.mode.work() or loop.use_spare_time(time.perf_counter() + 1):
            pass
        rig.send(pygame.WINDOWEXPOSED)
        pygame.image.save(rig.window.surface, path)

    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", TALLYSIM_HOME=home),
        patch.object(Loop, "run", run),
    ):
        if code := main([*shlex.split(command), "--size", "1100x620"]):
            sys.exit(code)


def open_menu(rig: Rig) -> None:
    rig.press("ESCAPE")


def answer_drill(rig: Rig) -> None:
    rig.press("p", "RETURN")
    for _ in range(2):
        rig.run(3, 0.1)
        rig.press(rig.window.pages.top.round.trial.target.upper())


def find_bandit(rig: Rig) -> None:
    rig.press("RETURN")
    rig.run(13, 0.1)
    rig.click(rig.place_of(BANDIT))
    rig.run(2, 0.1)
    rig.press("RIGHT")
    rig.run(0.5, 0.1)


def fly_first_turn(rig: Rig) -> None:
    """Let a computer pilot fly for the player, and take the padlock."""
    duel = rig.game.mode.duel
    duel.autopilot = duel.create_pilot(PLAYER, SKILLS["ace"])
    rig.run(FIGHT_AT_S, 0.1)
    traffic = rig.game.world.motion.at(rig.game.time_s)
    head = head_toward(traffic, PLAYER, traffic.position_m[BANDIT])
    rig.game.camera_control.look(head.yaw_deg, head.pitch_deg)
    rig.press("f")
    for _ in range(5):  # The padlock needs the observer's verdict, which is worked out in spare time.
        rig.run(0.1, 0.1)
        rig.loop.use_spare_time(time.perf_counter() + 1)


def judge_a_shot(rig: Rig) -> None:
    """Open a picture of Tally's own, click its aircraft, and type the range."""
    folder = Path(os.environ["TALLYSIM_HOME"])
    (folder / "level.toml").write_text(JUDGED_LEVEL, encoding="utf-8")
    (folder / "my-sim.png").write_bytes(render_frame("none", folder / "level.toml", hud=False).png())
    rig.send(pygame.DROPFILE, file=str(folder / "my-sim.png"))
    rig.click(JUDGED_AIRCRAFT_PX)
    rig.send(pygame.WINDOWLEAVE)
    rig.send(pygame.KEYDOWN, key=pygame.K_2, scancode=pygame.KSCAN_2, mod=0, unicode="2")
    rig.run(1, 0.1)


def seek_debrief(rig: Rig) -> None:
    while rig.window.pages:
        rig.run(0.1)
    rig.game.paused = True
    rig.game.mode.seek(DEBRIEF_AT_S)
    rig.run(0.1)


def margins(path: Path) -> None:
    """Save an F-16 at four margins over each background, for a real pilot and on the default screen with no help."""
    shown, step_px, row_px, left_px, top_px = (0.5, 1, 2, 4), SIDE_PX + 6, SIDE_PX + 30, 104, 68
    half_px = len(shown) * step_px + 24
    backgrounds = [each for each in BACKGROUNDS if each != "land"]  # "land" is another name for farmland.
    surface = new_surface((left_px + 2 * half_px - 14, top_px + len(backgrounds) * row_px + 6))
    surface.fill(NAVY)
    for row, background in enumerate(backgrounds):
        case, y_px = (
            ViewingConditions(load_airframe("f16"), "side", 20 * NM_M, "rows", Screen(), background),
            top_px + row * row_px,
        )
        draw_text(surface, background.capitalize(), (14, y_px + SIDE_PX // 2), 17, bold=True, anchor="midleft")
        for half, (who, curve) in enumerate(
            zip(("A real pilot", "You, with no help"), case.measure([NONE]), strict=True)
        ):
            for column, margin in enumerate(shown):
                x_px = left_px + half * half_px + column * step_px
                range_m, picture = curve.picture_at_margin(margin)
                crop, factor = make_close_up(picture)
                box = surface.blit(crop, (x_px, y_px))
                draw_text(
                    surface, f"{range_text(range_m)} · {factor}×", box.move(0, 3).midbottom, 13, MUTED, anchor="midtop"
                )
                if row == 0:
                    draw_text(surface, f"Margin {margin}", box.move(0, -4).midtop, 15, anchor="midbottom")
            if row == 0:
                draw_text(surface, who, (left_px + half * half_px, 12), 19, bold=True)
    pygame.image.save(surface, path)


def surfaces(path: Path) -> None:
    """Save the same view of an F-16 over each kind of land, at half size in a grid of two by two."""
    width_px, height_px, gap_px = 640, 360, 6
    grid = new_surface((2 * width_px + gap_px, 2 * height_px + gap_px))
    grid.fill(NAVY)
    with tempfile.TemporaryDirectory() as folder:
        for number, surface in enumerate(get_args(Surface)):
            level_path = Path(folder) / f"{surface}.toml"
            level_path.write_text(SURFACE_LEVEL.format(surface=surface))
            picture_path = level_path.with_suffix(".png")
            options = ["--no-hud", "--model", "none", "--size", "1280x720", "--out", str(picture_path)]
            if code := main(["shot", str(level_path), *options]):
                sys.exit(code)
            corner_px = number % 2 * (width_px + gap_px), number // 2 * (height_px + gap_px)
            picture = pygame.transform.smoothscale(pygame.image.load(picture_path), (width_px, height_px))
            box = grid.blit(picture, corner_px)
            label = pygame.Rect(box.topleft, (110, 30))
            grid.fill(NAVY, label)
            draw_text(grid, surface, label.center, 17, bold=True, anchor="center")
    pygame.image.save(grid, path)


def icon(path: Path) -> None:
    """Save the icon of the Windows launchers, drawn large and reduced to each size that Windows shows."""
    large = draw_icon(1024)
    image = Image.frombytes("RGBA", large.size, pygame.image.tobytes(large, "RGBA"))
    image.save(path, sizes=[(side_px, side_px) for side_px in (16, 24, 32, 48, 64, 256)])


if __name__ == "__main__":
    folder = DOCS / "pictures"
    with tempfile.TemporaryDirectory() as home:
        os.environ["TALLYSIM_HOME"] = home  # This keeps the user's settings and models out.
        for name, command in COMMANDS.items():
            made = Path(home) / f"{name}.png"  # A command would not replace the picture that came with the checkout.
            if code := main([*shlex.split(command), "--out", str(made)]):
                sys.exit(code)
            (folder / made.name).write_bytes(made.read_bytes())
        animation(folder / "models.gif")
        aids(folder / "aids.png")
        screenshot(folder / "menu.png", "play patrol", open_menu)
        screenshot(folder / "judge.png", "play ladder", judge_a_shot)
        screenshot(folder / "hunt.png", "hunt sky --seed 1 --fov 100", find_bandit)
        screenshot(folder / "fight.png", "fight --seed 2 --fov 75", fly_first_turn)
        screenshot(folder / "drill.png", "drill --task aspect --model matched --seed 3", answer_drill)
        screenshot(folder / "debrief.png", "play first-fight", seek_debrief)
        margins(folder / "margins.png")
        surfaces(folder / "surfaces.png")
        icon(DOCS.parent / "packaging" / "tally.ico")
