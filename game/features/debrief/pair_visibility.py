"""This module works out when a pilot could see one other aircraft, for the debrief's window and its command."""

from collections.abc import Sequence

from ...core.jobs import Job, step
from ...optics.haze import HazeMode
from ...render.renderer import Renderer
from ...visibility.viewer import Viewer
from ...world.world import World
from .geometry import Pair, PairGeometry, closest_approach, sample_geometry
from .visibility_timeline import VisibilityTimeline

_GEOMETRY_SHARE = 0.2  # Sampling the geometry is about this fraction of the work.
_MAX_CACHED_TIMELINES = (
    24  # This many viewers' timelines are cached, for a player who changes model and then changes back.
)


class PairVisibility:
    """Holds the relative geometry of the pilot's aircraft and one other, and each viewer's timeline of seeing it.

    It is valid until the weather changes.
    """

    def __init__(self, world: World, pair: Pair, haze_mode: HazeMode, renderer: Renderer) -> None:
        self.world = world
        self.pair = pair
        self.renderer = renderer
        self.geometry: PairGeometry | None = None
        self.nearest_s = self.nearest_m = 0.0  # These give the closest approach, once the geometry is ready.
        self.timelines: dict[Viewer, VisibilityTimeline] = {}
        self._haze_mode = haze_mode
        self._geometry_progress = 0.0
        self._geometry_job = self._compute_geometry()

    def share_done(self, viewers: Sequence[Viewer]) -> float:
        judged = sum(self.timelines[each].share_done for each in viewers if each in self.timelines) / len(viewers)
        return 1.0 if judged == 1 else _GEOMETRY_SHARE * self._geometry_progress + (1 - _GEOMETRY_SHARE) * judged

    def fill(self, viewers: Sequence[Viewer]) -> Job[None]:
        """Sample the geometry, and then compute each viewer's timeline. Restarting the job loses almost no work."""
        for _ in self._geometry_job:
            yield
        assert self.geometry is not None
        for viewer in viewers:
            kept = self.timelines.pop(viewer, None)
            self.timelines[viewer] = kept or VisibilityTimeline(
                self.world, self.pair, self.geometry, viewer, self._haze_mode
            )
            yield
        self.timelines = dict(list(self.timelines.items())[-max(_MAX_CACHED_TIMELINES, len(viewers)) :])
        jobs = [self.timelines[viewer].fill(self.renderer) for viewer in dict.fromkeys(viewers)]
        while jobs:
            job = jobs.pop(0)
            if not step(job):
                jobs.append(job)
            yield

    def _compute_geometry(self) -> Job[None]:
        track = yield from sample_geometry(self.world, self.pair, self._haze_mode, self._set_geometry_progress)
        self.nearest_s, self.nearest_m = yield from closest_approach(self.world, self.pair, track)
        self.geometry = track
        self._geometry_progress = 1.0

    def _set_geometry_progress(self, share: float) -> None:
        self._geometry_progress = share
