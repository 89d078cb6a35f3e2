"""Whether an aircraft can be seen where it is now, from the pictures with and without it."""

from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from ..core.jobs import Job
from ..eye import detecting, reading_aspect
from ..optics.sightlines import Sightlines
from ..render.aircraft.air import contrast_through_glare
from ..render.projection import Projection
from ..render.renderer import Quality, Renderer
from ..world.clouds import cloud_transmittance
from .cutout import Cutout
from .occlusion import Hider, hidden_by
from .viewer import Viewer, player, real_pilot

# "cloud" lies on the sight line, and "background cloud" is clutter round an aircraft that is in clear air.
Cause = Literal[
    "too small", "haze", "cloud", "background cloud", "sun", "dusk", "ground clutter", "cockpit", "aircraft"
]

_HURRIED_ARCMIN = 60  # one slice of work on a wider aircraft could cost a frame
_CLOUD_BOLDER = 4  # ours: its edge has more contrast than any in the ground
_PLAIN = 2  # a margin that leaves no doubt
_AROUND_RAD = np.linspace(-0.02, 0.02, 6)  # across the scenery that can mask an aircraft
_FAR_M = 1e7  # past any cloud


class Visibility(NamedTuple):
    """A margin is contrast over threshold, so 1 is just enough."""

    margin: float
    aspect_margin: float
    lost_to: Cause | None  # None if it is seen

    @property
    def sees(self) -> bool:
        return self.margin >= 1

    @property
    def reads(self) -> bool:
        return self.aspect_margin >= 1


class Verdict(NamedTuple):
    real: Visibility
    you: Visibility
    hidden_by: Hider | None  # on the player's screen


def judge(projection: Projection, index: int, renderer: Renderer, quality: Quality) -> Job[Verdict]:
    """For one of `projection.lines.others`. Off the screen, it is judged as if the view turned to it.

    In a hurried picture, an aircraft that is plain even when shrunk to 1° is given those lower margins.
    """
    yours = yield from your_seeing(projection, index, renderer, quality)
    pilot = real_pilot()
    finest = Quality(coarseness=-1, draft=quality.draft)  # scenery in single pixels
    in_real_air = Projection(projection.sightlines.looking_at(index, "smooth"), pilot.screen, pilot.model)
    real = yield from seeing(pilot, in_real_air, index, renderer, finest)
    return Verdict(real, yours, None if yours.sees else hidden_by(projection, np.array([index]))[0])


def your_seeing(projection: Projection, index: int, renderer: Renderer, quality: Quality) -> Job[Visibility]:
    """The player's half."""
    lines = projection.sightlines
    you = player(projection.model, projection.screen)
    if not projection.on_screen[index]:
        projection = Projection(lines.looking_at(index, lines.haze_mode), you.screen, you.model)
    return (yield from seeing(you, projection, index, renderer, quality))


def seeing(viewer: Viewer, projection: Projection, index: int, renderer: Renderer, quality: Quality) -> Job[Visibility]:
    """One viewer's half of a verdict. The aircraft is on the projection's screen, which is the viewer's."""
    by_day = viewer
    viewer = viewer.looking(projection.draw_list, index)
    cut = partial(Cutout, viewer, index=index, renderer=renderer, quality=replace(quality, draft=False))
    cutout = cut(drawn := projection.draw_list)
    both_ways = None
    aspect = 0.0
    before, without, light = yield from cutout.without_and_with()
    shrunk = _HURRIED_ARCMIN / (cutout.width_px * viewer.pixel_arcmin)
    for size in (shrunk, 1) if quality.draft and shrunk < 1 else (1,):
        yield
        stimulus = viewer.stimulus(light, without, cutout.coarser * size)
        seen = yield from detecting(stimulus, viewer.eye)
        if (margin := float(seen.margin[0])) == 0 or (quality.draft and size == 1 and margin < 1):
            break
        if size == 1 or margin >= _PLAIN:
            posed, backward = both_ways = both_ways or (yield from cutout.both_ways(before, without))
            margins = yield from reading_aspect(
                replace(stimulus, with_aircraft=posed), backward, cutout.per_side, viewer.eye
            )
            if (aspect := min(float(margins[0]), margin)) >= _PLAIN:
                break
    if margin >= 1:
        return Visibility(margin, aspect, None)
    if hider := hidden_by(projection, np.array([index]), wholly=False)[0]:
        return Visibility(margin, aspect, hider)
    masked = bool(seen.uncluttered_margin[0] >= 1)
    if len(cutout.others) and (yield from _is_seen(viewer, cut(drawn.without(cutout.others)))):
        return Visibility(margin, aspect, "aircraft")
    if (
        masked
        and drawn.cockpit_axes is not None
        and (yield from _is_seen(viewer, cut(replace(drawn, cockpit_axes=None))))
    ):
        return Visibility(margin, aspect, "cockpit")
    cause = _cause(projection, index, margin, masked)
    sun_deg = drawn.environment.lighting_sun_deg
    if cause in ("too small", "haze") and sun_deg is not None and sun_deg < 0:
        in_standard_light = replace(drawn, environment=replace(drawn.environment, sunlit=False))
        cause = "dusk" if (yield from _is_seen(by_day, cut(in_standard_light))) else cause
    return Visibility(margin, aspect, cause)


def _is_seen(viewer: Viewer, cutout: Cutout) -> Job[bool]:
    _, without, light = yield from cutout.without_and_with()
    yield
    return bool((yield from detecting(viewer.stimulus(light, without, cutout.coarser), viewer.eye)).margin[0] >= 1)


def _cause(projection: Projection, index: int, margin: float, masked: bool) -> Cause:
    """For one that no aircraft or cockpit spoils: the first thing without which it would be seen."""
    lines = projection.sightlines
    if masked and (scenery := _scenery_around(lines, index)):
        return scenery
    if margin >= lines.cloud_transmission[index]:
        return "cloud"
    past_glare = contrast_through_glare(projection.draw_list, np.array([index])).item()
    # The veil is to blame if it alone loses the aircraft, or does more than the haze when it takes the two.
    if margin >= past_glare * (lines.transmission[index] if past_glare < lines.transmission[index] else 1):
        return "sun"
    return "haze" if margin >= lines.transmission[index] else "too small"


def _scenery_around(lines: Sightlines, index: int) -> Cause | None:
    """Whichever of the ground and the cloud counts for more round an aircraft. None in open sky."""
    eye = lines.looking_at(index, lines.haze_mode).camera
    right, forward, up = eye.axes
    ways = (forward + _AROUND_RAD[:, None, None] * right + _AROUND_RAD[:, None] * up).reshape(-1, 3)
    clear = cloud_transmittance(
        lines.scene.weather, lines.scene.scenery.seed, eye.position_m, eye.position_m + _FAR_M * ways
    )
    ground = clear[ways[:, 2] < 0].sum()
    cloud = (1 - clear).sum()
    if ground > _CLOUD_BOLDER * cloud:
        return "ground clutter"
    if not cloud:
        return None
    return "cloud" if lines.cloud_transmission[index] < 1 else "background cloud"
