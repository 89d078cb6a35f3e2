"""This module keeps large aircraft as sprites (impostors) while a window's picture moves, and draws them from those.

A sprite serves any aircraft with the same mesh, pose, size and light, so the aircraft of a row and the panes can share
one. An aircraft with no close match is left to the usual rasterisers, so a sprite can never be stale.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.jobs import BackgroundJob, Job
from ..pixels import decode
from .batch import Batch, Fragments, OpaquePixels
from .faces import IndexedMesh, project_faces
from .patch_cache import PatchCache
from .patches import MAX_WIDTHS_PX
from .scanline import starts_a_run
from .spans import OPAQUE_TOLERANCE, SPANS_FROM_PX
from .sprite_image import OPAQUE, draw_sprite
from .sprite_poses import MAX_STRETCH, Complexes, SpritePoses, fit_poses
from .textures import TextureCache, sample_textures

SPRITES_FROM_PX = 22  # A narrower aircraft is splatted in little more time than a sprite takes.
_MAX_AIRCRAFT = 128  # Only the widest get sprites, since each is compared with every sprite of its kind.
# Among more aircraft than this, testing all their fragments against the sprites' depth costs more than sprites save.
_MAX_CROWD = 800
_MAX_BYTES = 5_000_000
# Using sprites at all takes about 0.9 ms, so it starts only where the rasterisers would take longer. It stops at a
# lower figure, so that the two do not alternate. These times are rough, and from the machine of docs/performance.md.
_START_MS = 1.1
_STOP_MS = 0.8
_MS_PER_WIDTH_PX2 = 1 / 14_000
_SUPERSAMPLING_MS = 0.4
# These errors are in the units of `fit_poses`. A sprite is replaced early, so that it can serve until that is done.
_RENEWAL_ERROR = 0.7
_MAX_ERROR_PER_FRAME = 0.1  # A sprite that lasts fewer than ten frames would cost more than it saves.
# While no sprite would last, matching is tried less and less often, down to once in this many frames.
_MAX_PAUSE_FRAMES = 12
# A frame does one slice of work on new sprites, and one more for each this many aircraft that need one.
_AIRCRAFT_PER_SLICE = 12
_MAX_SLICES = 3


@dataclass(frozen=True, eq=False)
class _Sprite:
    mesh: IndexedMesh  # This reference stops any other mesh from getting the ID that is in the pose.
    pose: SpritePoses
    texels_per_px: int
    centre_texel: complex  # This is where the pose's centre lies on the texture, as u + iv.


class _Requests(NamedTuple):
    """Lists the aircraft of one batch that need new sprites, with the most urgent first."""

    batch: Batch
    meshes: dict[int, IndexedMesh]  # These are kept by entry, since the patch cache may be emptied between frames.
    entries: Ints
    poses: SpritePoses


class _Matches(NamedTuple):
    """Pairs the aircraft that have a usable sprite with the closest one, in order from far to near."""

    entries: Ints
    sprites: list[_Sprite]
    poses: SpritePoses
    linear: Complexes  # These are the maps from each pose to its sprite's, as `fit_poses` returns them.

    def to_texels(self) -> Floats:
        """Return the (aircraft, 3, 3) affine maps from a pixel's whole (x, y, 1) to its sprite's (u, v, 1)."""
        a, b = self.linear * [each.texels_per_px for each in self.sprites]
        offset_px = 0.5 + 0.5j - self.poses.centre_px  # This is the offset of the middle of the screen's first pixel.
        at_origin = a * offset_px + b * offset_px.conj() + [each.centre_texel for each in self.sprites]
        columns = np.array([a + b, 1j * (a - b), at_origin]).T
        maps = np.empty((len(columns), 3, 3))
        maps[:, 0] = columns.real
        maps[:, 1] = columns.imag
        maps[:, 2] = 0, 0, 1
        return maps


class _PastPoses(NamedTuple):
    """Records the poses of one frame, so that a later frame can tell how fast each aircraft's pose is changing."""

    ids: Ints  # Each number identifies a crop and an aircraft. They are sorted.
    poses: SpritePoses
    frame: int


class DrawnSprites(NamedTuple):
    """Holds the pixels of the aircraft that were drawn from sprites."""

    entries: Ints
    fragments: list[Fragments]
    opaque: list[OpaquePixels]


class AircraftSprites:
    """Caches the aircraft sprites of one window, and makes new ones a slice at a time."""

    def __init__(self) -> None:
        self.cache = TextureCache[_Sprite](_MAX_BYTES)
        self._stacked: tuple[list[_Sprite], SpritePoses] | None = None
        self._previous: _PastPoses | None = None
        self._pause_frames = 0  # Matching is skipped for this many frames after `_previous`.
        self._requests: _Requests | None = None
        self._job = BackgroundJob()

    def draw(self, batch: Batch, patch_cache: PatchCache, canvas_width_px: int) -> DrawnSprites | None:
        """Return the pixels of the aircraft that have a usable sprite, or None. Then work on new sprites."""
        matches = self._match(batch, patch_cache)
        drawn = matches and self._sample(batch, matches, canvas_width_px)
        waiting = len(self._requests.entries) if self._requests else 0
        for _ in range(min(1 + waiting // _AIRCRAFT_PER_SLICE, _MAX_SLICES)):
            self.work()
        return drawn

    def look_ahead(self, batch: Batch, patch_cache: PatchCache) -> None:
        """Request the sprites of a still picture, so that `work` can make them before it moves."""
        self._previous = None
        self._pause_frames = 0
        self._match(batch, patch_cache)

    def work(self) -> bool:
        """Do one slice of work on the most urgent new sprite. Return False if there was nothing to do."""
        if not self._job.running:
            if not (self._requests and self.cache.make_room()):
                return False
            self._job = BackgroundJob(self._make_sprite(self._requests))
        return self._job.work()

    def _make_sprite(self, requests: _Requests) -> Job[None]:
        """Make the first sprite that is requested, and then withdraw every request that it satisfies."""
        batch, meshes, entries, poses = requests
        pose = poses.take(np.zeros(1, np.intp))
        mesh = meshes[entries.item(0)]
        texture, texels_per_px, origin = yield from draw_sprite(project_faces(batch, entries[:1], [mesh]))
        self.cache.add(_Sprite(mesh, pose, texels_per_px, origin + texels_per_px * pose.centre_px.item()), texture)
        if latest := self._requests:
            (kept,) = (fit_poses(latest.poses, pose)[0] > _RENEWAL_ERROR).nonzero()
            remaining = latest._replace(entries=latest.entries.take(kept), poses=latest.poses.take(kept))
            self._requests = remaining if len(kept) else None

    def _match(self, batch: Batch, patch_cache: PatchCache) -> _Matches | None:
        """Start a frame: find each large aircraft's closest sprite, and request new ones where they are needed.

        Return None if there is no match, or if too few aircraft have a lasting sprite for that to save time.
        """
        self.cache.start_frame()
        self._requests = None
        previous = self._previous
        if previous and self.cache.frame - previous.frame <= self._pause_frames:
            return None
        self._previous = None
        if not len(entries := _eligible_entries(batch)):
            return None
        costs_ms = _rasterising_ms(batch.width_px.take(entries))
        if costs_ms.sum() <= (_STOP_MS if previous else _START_MS):
            return None
        meshes = patch_cache.meshes(batch.airframes, batch.shape.take(entries))
        poses = SpritePoses.of(batch, entries, meshes)
        ids = batch.crop.take(entries).astype(np.int64) << 32 | batch.aircraft.take(entries)
        self._previous = _PastPoses(ids, poses, self.cache.frame)
        errors, matches = self._closest(batch, entries, poses)
        (outdated,) = (errors > _RENEWAL_ERROR).nonzero()
        has_sprite = errors <= 1
        if len(outdated) and previous:
            before = np.minimum(previous.ids.searchsorted(ids.take(outdated)), len(previous.ids) - 1)
            change, _ = fit_poses(poses.take(outdated), previous.poses.take(before))
            outdated = outdated[change < _MAX_ERROR_PER_FRAME * (self.cache.frame - previous.frame)]
        has_sprite[outdated] = True  # These will soon have one.
        if costs_ms @ has_sprite <= _STOP_MS:
            self._pause_frames = min(2 * self._pause_frames + 1, _MAX_PAUSE_FRAMES)
            return None
        self._pause_frames = 0
        if len(outdated):
            # Of the aircraft with no usable sprite, the widest costs the most to draw.
            outdated = outdated.take(
                np.lexsort([-poses.width_px.take(outdated), -np.minimum(errors.take(outdated), 1)])
            )
            by_entry = dict(zip(entries.tolist(), meshes, strict=True))
            self._requests = _Requests(batch, by_entry, entries.take(outdated), poses.take(outdated))
        return matches

    def _closest(self, batch: Batch, entries: Ints, poses: SpritePoses) -> tuple[Floats, _Matches | None]:
        """Find the cached sprite that looks most like each of the aircraft at the batch indices `entries`.

        Return each aircraft's error from `fit_poses`, and the matches whose error is at most 1, or None if there are
        none.
        """
        errors = np.full(len(entries), np.inf)
        if not (sprites := list(self.cache.textures)):
            self._stacked = None
            return errors, None
        if not self._stacked or self._stacked[0] != sprites:
            columns = zip(*(each.pose for each in sprites), strict=True)
            self._stacked = sprites, SpritePoses._make(np.concatenate(each) for each in columns)
        stored = self._stacked[1]
        similar = np.abs(poses.width_px[:, None] / stored.width_px - 1) < 2 * MAX_STRETCH
        which, sprite = (similar & (poses.mesh_id[:, None] == stored.mesh_id)).nonzero()
        if not len(which):
            return errors, None
        pair_errors, linear = fit_poses(poses.take(which), stored.take(sprite))
        best = np.lexsort([pair_errors, which])[starts_a_run(which)]
        errors[which.take(best)] = pair_errors.take(best)
        if not len(best := best[pair_errors.take(best) <= 1]):
            return errors, None
        best = best.take((-batch.range_m.take(entries.take(which.take(best)))).argsort(kind="stable"))
        which = which.take(best)
        used = [sprites[number] for number in sprite.take(best).tolist()]
        self.cache.mark_used(used)
        return errors, _Matches(entries.take(which), used, poses.take(which), linear.take(best, axis=1))

    def _sample(self, batch: Batch, matches: _Matches, canvas_width_px: int) -> DrawnSprites:
        """Map the matched sprites onto their crops. The opaque pixels come in order from far to near."""
        entries, sprites, poses, _ = matches
        bounds = batch.bounds(entries)
        corner_px = np.array([bounds.left_px, bounds.top_px], np.intp)
        probes_px = poses.probes_px + poses.centre_px[:, None]
        places_px = np.array([probes_px.real, probes_px.imag])
        low_px = np.maximum(np.floor(places_px.min(axis=2) - 1), corner_px).astype(np.intp)
        end_px = corner_px + np.array([bounds.width_px, bounds.height_px])
        high_px = np.minimum(np.ceil(places_px.max(axis=2) + 1), end_px).astype(np.intp)
        first_pixel = (bounds.first_row - corner_px[1]) * canvas_width_px - corner_px[0]

        is_solid = _is_solid(batch, entries)
        textures = [self.cache.textures[each] for each in sprites]
        drawn = DrawnSprites(entries, [], [])
        for texel, run, owner, x_offset, y_px in sample_textures(textures, matches.to_texels(), low_px.T, high_px.T):
            entry = entries.take(owner)
            opaque = texel >= OPAQUE
            if not is_solid.all():
                opaque &= is_solid.take(owner).take(run)
            (inner,) = opaque.nonzero()
            inner_run = run.take(inner)
            pixel = (first_pixel.take(owner) + y_px * canvas_width_px + x_offset).take(inner_run) + inner
            drawn.opaque.append(OpaquePixels(entry.take(inner_run), pixel, texel.take(inner) & 0xFFFFFF))

            (edge,) = ((texel != 0) ^ opaque).nonzero()
            edge_run = run.take(edge)
            texel = texel.take(edge)
            light = np.empty((4, len(edge)), np.float32)
            np.multiply((texel >> 24).astype(np.float32), 1 / 255, out=light[3])
            np.multiply(decode(texel), light[3], out=light[:3])
            x_px = (x_offset.take(edge_run) + edge).astype(np.int32)
            drawn.fragments.append(Fragments(entry.take(edge_run), x_px, y_px.astype(np.int32).take(edge_run), light))
        return drawn


def _eligible_entries(batch: Batch) -> Ints:
    """Return the sorted batch indices of the aircraft that may be drawn from sprites.

    An aliased aircraft has hard edges that a sprite would smooth, and a dot needs its aircraft's ink outside the crop.
    """
    if len(batch) > _MAX_CROWD or not len(entries := (batch.width_px > SPRITES_FROM_PX).nonzero()[0]):
        return np.zeros(0, np.intp)
    eligible = batch.width_px <= SPANS_FROM_PX
    if batch.any_aliased:
        eligible &= ~batch.aliased
    if batch.has_dots:
        eligible &= batch.dot_px * batch.dot_opacity == 0
    entries = entries[eligible.take(entries)]
    if len(entries) > _MAX_AIRCRAFT:
        entries = np.sort(entries.take(batch.width_px.take(entries).argsort()[-_MAX_AIRCRAFT:]))
    return entries


def _rasterising_ms(width_px: Floats) -> Floats:
    """Estimate the time that each aircraft of the given widths takes to draw without a sprite."""
    return np.asarray(width_px * width_px * _MS_PER_WIDTH_PX2 + _SUPERSAMPLING_MS * (width_px > MAX_WIDTHS_PX[-1]))


def _is_solid(batch: Batch, entries: Ints) -> Bools:
    """Return which aircraft have no cloud, contrast gain or trail to change the pixels that they cover fully."""
    unfaded = np.abs(batch.strength.take(entries) - 1) < OPAQUE_TOLERANCE
    return np.asarray(unfaded & (batch.range_m.take(entries) <= batch.nearest_trail_m))
