"""This module judges whether an aircraft can be seen where it is now, and if it cannot, finds the cause."""

from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from ..core.jobs import Job
from ..eye import Eye, detecting
from ..optics.sightlines import Sightlines
from ..render.aircraft.air import contrast_through_glare
from ..render.projection import Projection
from ..render.renderer import Quality, Renderer
from ..world.clouds import cloud_transmittance
from .cutout import Cutout
from .occlusion import Occluder, hidden_by
from .stimulus import measure_aspect
from .viewer import Viewer, player, real_pilot

# "cloud" lies on the sight line, or is another aircraft's trail. "background cloud" is clutter round an aircraft that
# is in clear air.
Cause = Literal[
    "too small", "haze", "cloud", "background cloud", "sun", "dusk", "ground clutter", "cockpit", "aircraft"
]
MIN_LOSS_S = 1.0  # A shorter loss of sight, such as a pass behind the canopy's frame, is not reported.

# In draft quality, a wider aircraft is first judged as if it were this wide, because judging it at full size could
# delay a frame.
_DRAFT_WIDTH_ARCMIN = 60
# Cloud counts this many times as much as ground when naming the cause of clutter. This is our choice: a cloud's edge
# has more contrast than any edge on the ground.
_CLOUD_CLUTTER_WEIGHT = 4
_CERTAIN_MARGIN = 2  # If a shrunken aircraft has this margin, it need not be judged again at full size.
_SURROUND_RAD = np.linspace(-0.02, 0.02, 6)  # These angles from an aircraft span the scenery whose clutter can hide it.
_FAR_M = 1e7  # This is beyond any cloud.


class Visibility(NamedTuple):
    """Holds one viewer's margins for detecting an aircraft and for reading its aspect.

    A margin is contrast divided by threshold contrast, so 1 is just enough.
    """

    margin: float
    aspect_margin: float
    lost_to: Cause | None  # This says why the aircraft is not seen, and is None if it is seen.
    trail_only: bool = False  # True means that the aircraft's contrail or smoke is seen, but not the aircraft itself.

    @property
    def sees(self) -> bool:
        """Return whether the viewer detects the aircraft."""
        return self.margin >= 1

    @property
    def reads(self) -> bool:
        """Return whether the viewer can tell which way the aircraft points."""
        return self.aspect_margin >= 1


class Verdict(NamedTuple):
    """Holds how visible an aircraft is to a real pilot and to the player."""

    real: Visibility
    you: Visibility
    hidden_by: Occluder | None  # This is whatever hides the whole aircraft on the player's screen.


def judge_aircraft(projection: Projection, index: int, renderer: Renderer, quality: Quality) -> Job[Verdict]:
    """Return how visible the aircraft `index` is to a real pilot and to the player. It must not carry the camera.

    An aircraft that is off the screen is judged as if the view turned to it. In draft quality, a large aircraft that is
    easy to see even when shrunk to 1° gets the lower margins of that size.
    """
    yours = yield from player_visibility(projection, index, renderer, quality)
    pilot = real_pilot()
    finest = Quality(coarseness=-1, draft=quality.draft)  # This draws the scenery in single pixels.
    in_real_air = Projection(projection.sightlines.looking_at(index, "smooth"), pilot.screen, pilot.model)
    real = yield from measure_visibility(pilot, in_real_air, index, renderer, finest)
    return Verdict(real, yours, None if yours.sees else hidden_by(projection, np.array([index]))[0])


def player_visibility(projection: Projection, index: int, renderer: Renderer, quality: Quality) -> Job[Visibility]:
    """Return how visible an aircraft is to the player, who turns to look at it if it is off the screen."""
    sightlines = projection.sightlines
    you = player(projection.model, projection.screen)
    if not projection.on_screen[index]:
        projection = Projection(sightlines.looking_at(index, sightlines.haze_mode), you.screen, you.model)
    return (yield from measure_visibility(you, projection, index, renderer, quality))


def measure_visibility(
    viewer: Viewer, projection: Projection, index: int, renderer: Renderer, quality: Quality, with_aspect: bool = True
) -> Job[Visibility]:
    """Return how visible an aircraft is to one viewer. It must be on the projection's screen, which is the viewer's.

    If `with_aspect` is False, the aspect margin is left at 0 and `trail_only` False, which saves most of the time.
    """
    drawn = projection.draw_list
    yield from renderer.paint_terrain(drawn.environment.scenery)
    adapted = viewer.adapted_to(drawn, index)
    full_quality = replace(quality, draft=False)
    cutout_of = partial(Cutout, adapted, index=index, renderer=renderer, quality=full_quality)
    cutout = cutout_of(drawn)
    margin, aspect, uncluttered_margin = yield from _measure_margins(adapted, cutout, quality.draft, with_aspect)
    if margin >= 1:
        trail_only = False
        if with_aspect and aspect < 1 and any(index in each.owner for each in drawn.trails):
            without_own_trails = replace(drawn, trails=drawn.without(index).trails)
            trail_only = not (yield from _is_seen(cutout_of(without_own_trails), viewer.eye))
        return Visibility(margin, aspect, None, trail_only)
    if occluder := hidden_by(projection, np.array([index]), wholly=False)[0]:
        return Visibility(margin, aspect, occluder)
    masked = uncluttered_margin >= 1
    if len(cutout.others) and (yield from _is_seen(cutout_of(drawn.without(cutout.others)), viewer.eye)):
        return Visibility(margin, aspect, "aircraft")
    if any((each.owner != index).any() for each in drawn.trails):
        own_trails = projection.sightlines.scene.with_only(index).trails
        if (yield from _is_seen(cutout_of(replace(drawn, trails=own_trails)), viewer.eye)):
            return Visibility(margin, aspect, "cloud")
    if (
        masked
        and drawn.cockpit_axes is not None
        and (yield from _is_seen(cutout_of(replace(drawn, cockpit_axes=None)), viewer.eye))
    ):
        return Visibility(margin, aspect, "cockpit")
    cause = _find_cause(projection, index, margin, masked)
    sun_deg = drawn.environment.lighting_sun_deg
    if cause in ("too small", "haze") and sun_deg is not None and sun_deg < 0:
        in_standard_light = replace(drawn, environment=replace(drawn.environment, sunlit=False))
        if (yield from _is_seen(Cutout(viewer, in_standard_light, index, renderer, full_quality), viewer.eye)):
            cause = "dusk"
    return Visibility(margin, aspect, cause)


def _measure_margins(viewer: Viewer, cutout: Cutout, draft: bool, with_aspect: bool) -> Job[tuple[float, float, float]]:
    """Return the detection margin, the aspect margin, and the detection margin that there would be without clutter.

    In draft quality, a large aircraft is first judged as if it were smaller, and an unseen one's aspect margin is 0.
    """
    stimulus, background = yield from cutout.detection_stimulus()
    aspect_stimulus = None
    aspect = 0.0
    shrink_factor = _DRAFT_WIDTH_ARCMIN / (cutout.width_px * viewer.pixel_arcmin)
    for factor in (shrink_factor, 1) if draft and shrink_factor < 1 else (1,):
        yield
        pixel_arcmin = stimulus.pixel_arcmin * factor
        detection = yield from detecting(replace(stimulus, pixel_arcmin=pixel_arcmin), viewer.eye)
        if (margin := float(detection.margin[0])) == 0 or (draft and factor == 1 and margin < 1):
            break
        if factor == 1 or margin >= _CERTAIN_MARGIN:
            if not with_aspect:
                break
            aspect_stimulus = aspect_stimulus or (yield from cutout.aspect_stimulus(background))
            resized = replace(aspect_stimulus, pixel_arcmin=pixel_arcmin)
            margins = yield from measure_aspect(resized, cutout.per_side, viewer.eye)
            if (aspect := min(float(margins[0]), margin)) >= _CERTAIN_MARGIN:
                break
    return margin, aspect, float(detection.uncluttered_margin[0])


def _is_seen(cutout: Cutout, eye: Eye) -> Job[bool]:
    stimulus, _ = yield from cutout.detection_stimulus()
    yield
    return bool((yield from detecting(stimulus, eye)).margin[0] >= 1)


def _find_cause(projection: Projection, index: int, margin: float, masked: bool) -> Cause:
    """Return why an aircraft with this detection margin is not seen: clutter, cloud, glare, haze or its size.

    The cause is the first of those without which it would be seen. `masked` says that it would be seen over a
    background with no clutter. The caller checks for the cockpit and for other aircraft.
    """
    sightlines = projection.sightlines
    if masked and (scenery := _clutter_source(sightlines, index)):
        return scenery
    if margin >= sightlines.cloud_transmission[index]:
        return "cloud"
    past_glare = contrast_through_glare(projection.draw_list, np.array([index])).item()
    # Glare is the cause if it alone hides the aircraft, or if it takes both glare and haze and the glare does more.
    if margin >= past_glare * (sightlines.transmission[index] if past_glare < sightlines.transmission[index] else 1):
        return "sun"
    return "haze" if margin >= sightlines.transmission[index] else "too small"


def _clutter_source(sightlines: Sightlines, index: int) -> Cause | None:
    """Return whether the ground or the cloud makes more clutter round an aircraft, or None in open sky."""
    camera = sightlines.looking_at(index, sightlines.haze_mode).camera
    right, forward, up = camera.axes
    directions = (forward + _SURROUND_RAD[:, None, None] * right + _SURROUND_RAD[:, None] * up).reshape(-1, 3)
    clear = cloud_transmittance(
        sightlines.scene.weather,
        sightlines.scene.scenery.seed,
        camera.position_m,
        camera.position_m + _FAR_M * directions,
    )
    ground = clear[directions[:, 2] < 0].sum()
    cloud = (1 - clear).sum()
    if ground > _CLOUD_CLUTTER_WEIGHT * cloud:
        return "ground clutter"
    if not cloud:
        return None
    return "cloud" if sightlines.cloud_transmission[index] < 1 else "background cloud"
