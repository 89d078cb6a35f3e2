"""This script measures `judge` against the inspector on Tally's own shots, and on specks planted in any pictures.

PYTHONPATH=.:tests python tests/features/judge/evaluation.py [--shots N] [--seed N] [--cache FOLDER] [--plant FOLDER]
"""

import argparse
import math
import pickle
import zlib
from collections import Counter
from pathlib import Path

from game.cli import set_environment

set_environment()

import numpy as np
from own_shots import SCREENS, as_jpeg
from scenes import RENDERER
from varied_shots import PITCH_DEG, varied_shot

from game.core.errors import InputError
from game.core.jobs import finish
from game.eye import detect
from game.features.judge.measurement import measure_screenshot
from game.features.judge.real_pilot import Subject, compare_with_real_pilot, resolve_background
from game.features.judge.screenshot import Screenshot, load_screenshot
from game.features.judge.selection import Selection
from game.models.built_in import NONE
from game.render.pixels import decode, encode
from game.visibility.stimulus import BackgroundPictures, build_stimulus, debanded_light
from game.visibility.viewer import player
from game.world.airframes.airframe import load_airframe

MIN_MARGIN = 0.5  # A fainter aircraft is not counted, since nobody could click it.
CLEAR_RATIO = 1.5  # The inspector's verdict is clear if its two margins differ by more than this.
NAMES = {"horizon": "sky", "overcast": "cloud"}  # A player would give these backgrounds when asked.
CLICK_OFFSETS_PX = ((3, 0), (0, -3), (-3, 0), (0, 3))


def cached_shot(behind, seed, folder):
    """Return a shot, which is kept in a folder if one is given. Empty that folder when the renderer or eye changes."""
    if folder is None:
        return varied_shot(behind, seed)
    folder.mkdir(parents=True, exist_ok=True)
    if not (path := folder / f"{behind}-{seed}.pickle.z").exists():
        path.write_bytes(zlib.compress(pickle.dumps(varied_shot(behind, seed)), 1))
    return pickle.loads(zlib.decompress(path.read_bytes()))


def measured(picture, at_px, screen, without=None, turned=None):
    """Return the measurement, or None if the picture is refused."""
    try:
        return finish(measure_screenshot(picture, Selection(*at_px), screen, without, turned))
    except InputError:
        return None


def score_margin(picture, at_px, screen, true_margin, number):
    """Measure one picture alone, and return the measurement with a list of its outcomes."""
    if not (seen := measured(picture, at_px, screen)):
        return None, ["shots", "not found"]
    outcomes = ["shots"]
    if abs(seen.margin / true_margin - 1) <= 0.2:
        outcomes.append("within 20%")
    elif seen.bounds.contains(true_margin):
        outcomes.append("else in range")
    else:
        outcomes.append("else asks" if seen.needs_empty_picture or seen.is_doubtful else "wrong")
    across_px, down_px = CLICK_OFFSETS_PX[number % len(CLICK_OFFSETS_PX)]
    if not (moved := measured(picture, (at_px[0] + across_px, at_px[1] + down_px), screen)):
        outcomes.append("click loses it")
    elif abs(moved.margin / seen.margin - 1) >= 0.1:
        outcomes.append("click moves it")
    return seen, outcomes


def score_verdict(shot, seen, background):
    """Return the outcomes of the verdict. A background of None is one that Tally could not tell."""
    realism = None
    if background:
        subject = Subject(load_airframe(shot.aircraft), shot.aspect, shot.range_m, shot.visibility_m)
        realism = finish(compare_with_real_pilot(subject, background, seen, RENDERER)).realism
    ratio = shot.truth.you.margin / shot.truth.real.margin
    if realism in ("harder", "easier"):
        return ["agrees" if (realism == "easier") == (ratio > 1) else "reversed"]
    if realism:
        return ["close or unseen"]
    outcomes = ["withheld" if background else "asks background"]
    return outcomes + (["withheld though clear"] if background and abs(math.log(ratio)) > math.log(CLEAR_RATIO) else [])


def score_shot(shot, lossy, number):
    """Return the outcomes of judging a shot alone, and then with its other pictures and its background."""
    picture, without, turned = (Screenshot("shot.png", each) for each in shot.pictures)
    if lossy:
        picture, without = as_jpeg(picture), as_jpeg(without)
    truth = shot.truth.you
    seen, outcomes = score_margin(picture, shot.centre_px, shot.screen, truth.margin, number)
    if seen:
        outcomes += score_verdict(shot, seen, resolve_background(None, seen))
    if not (paired := measured(picture, shot.centre_px, shot.screen, without, None if lossy else turned)):
        return [*outcomes, "pair refused"]
    if abs(paired.margin / truth.margin - 1) <= (0.2 if lossy else 0.05):
        outcomes.append("pair near")
    elif not paired.bounds.contains(truth.margin):
        outcomes.append("pair wrong")
    if not lossy and truth.aspect_margin >= MIN_MARGIN:
        outcomes.append("aspects")
        if abs(paired.aspect_margin / truth.aspect_margin - 1) <= 0.25:
            outcomes.append("aspect within 25%")
    if not paired.on_plain_sky:
        # A verdict over scenery is slow, so each shot gets one, from one picture or two and from a PNG or a JPEG.
        named = (seen if number % 4 < 2 else paired) if number % 2 == lossy else None
        if named:
            outcomes += [f"named: {each}" for each in score_verdict(shot, named, NAMES.get(shot.behind, shot.behind))]
    return outcomes


def score_background(behind, seeds, lossy, cache=None):
    """Count the outcomes for the shots of one background that can be seen."""
    counts = Counter()
    for seed in seeds:
        if (shot := cached_shot(behind, seed, cache)).truth.you.margin >= MIN_MARGIN:
            counts.update(outcomes := score_shot(shot, lossy, seed))
            if any(each.endswith(("reversed", "wrong", "refused")) for each in outcomes):
                print("   ", shot.about, outcomes)
    return counts


def plant_speck(picture, random, screen):
    """Return the picture with a small aircraft at a random place, that place, and the observer's margin for it."""
    viewer = player(NONE, screen)
    half_px = viewer.surround_px(1) + 8
    y_px, x_px = (int(random.integers(half_px, side - half_px)) for side in picture.pixels.shape)
    part = np.s_[y_px - half_px : y_px + half_px, x_px - half_px : x_px + half_px]
    down, across = np.mgrid[-half_px:half_px, -half_px:half_px] + random.uniform(-0.5, 0.5, (2, 1, 1))
    length_px = math.exp(random.uniform(math.log(2), math.log(14)))
    body = (length_px / 2 + 0.5 - abs(across)).clip(0, 1) * (length_px / 12 + 0.5 - abs(down)).clip(0, 1)
    wing = (length_px / 10 + 0.5 - abs(across)).clip(0, 1) * (length_px / 4 + 0.5 - abs(down)).clip(0, 1)
    cover = np.maximum(body, wing) * random.uniform(0.4, 1)
    before = picture.pixels[part] & 0xFFFFFF
    light = decode(before.ravel()).reshape(3, *before.shape)
    after = encode(light + cover * (random.choice([0.02, 0.08, 0.7]) - light))
    background = BackgroundPictures(before[None], debanded_light(before[None]))
    margin = float(detect(build_stimulus(viewer, background, after[None]), viewer.eye).margin[0])
    pixels = picture.pixels.copy()
    pixels[part] = after | 0xFF000000
    return Screenshot(picture.name, pixels), (x_px, y_px), margin


def score_planted(picture, seeds):
    """Count the outcomes for specks that are planted in one picture, among those that can be seen."""
    counts = Counter()
    for seed in seeds:
        planted, at_px, margin = plant_speck(picture, np.random.default_rng(seed), SCREENS[1])
        if margin >= 1:
            counts.update(score_margin(planted, at_px, SCREENS[1], margin, seed)[1])
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=24, help="for each background, and thrice as many for the sky")
    parser.add_argument("--seed", type=int, default=9000, help="of the first shot; those under 1000 were used to tune")
    parser.add_argument("--cache", type=Path, help="a folder, outside the checkout, in which to keep the shots")
    parser.add_argument("--plant", type=Path, help="a folder of pictures in which to plant specks, in place of shots")
    args = parser.parse_args()
    if args.plant:
        for path in sorted(each for each in args.plant.iterdir() if each.suffix.lower() in (".png", ".jpg", ".jpeg")):
            print(path.name, dict(score_planted(load_screenshot(path), range(args.seed, args.seed + args.shots))))
        return
    for behind in PITCH_DEG:
        seeds = range(args.seed, args.seed + args.shots * (3 if behind == "sky" else 1))
        for lossy in (False, True):
            counts = score_background(behind, seeds, lossy, args.cache)
            print(behind, "JPEG" if lossy else "PNG", dict(sorted(counts.items())), flush=True)


if __name__ == "__main__":
    main()
