"""This module works out when a pilot could see one other aircraft, for the debrief's window and its command."""

from collections.abc import Sequence

import numpy as np

from ...core.jobs import Job, step
from ...optics.haze import HazeMode
from ...render.renderer import Renderer
from ...visibility.viewer import Viewer
from .geometry import PairGeometry, haze_reach_m, measure_geometry
from .pairs import Pair
from .sampling import NearestPass, nearest_pass, sample_pair
from .tacview.recorded_world import RecordedWorld
from .tacview.recording import Recording
from .unknowns import UNPLACED, NotJudged, ground_causes, is_any_of, not_judged, presence_changes_s, unknown_causes
from .visibility_timeline import VisibilityTimeline

# This many viewers' timelines are cached, for a player who changes model and then changes back.
_MAX_CACHED_TIMELINES = 24
_GROUND_BATCH = 128  # The ground is examined for this many samples in one slice of work.


class PairVisibility:
    """Holds the relative geometry of the pilot's aircraft and one other, and each viewer's timeline of seeing it.

    It is valid until the weather or the ground changes.
    """

    def __init__(self, recording: Recording, world: RecordedWorld, pair: Pair, haze_mode: HazeMode) -> None:
        self.recording = recording
        self.world = world.for_pair(pair.own, pair.other)
        self.pair = pair
        self.geometry: PairGeometry | None = None  # The next three fields are set at the same time as this one.
        self.nearest: NearestPass | None = None  # This stays None if the range between the two is never known.
        self.not_judged: NotJudged | None = None
        self.unknown = np.zeros(0, object)  # This says for each sample why it cannot be judged, or else holds "".
        self.timelines: dict[Viewer, VisibilityTimeline] = {}
        self._haze_mode = haze_mode
        self._geometry_job = self._compute_geometry()

    @property
    def has_gaps(self) -> bool:
        """Return whether the recording lacks data on either aircraft for part of the time."""
        return bool((self.unknown == "no data").any())

    def share_done(self, viewers: Sequence[Viewer]) -> float:
        return sum(timeline.share_done for each in viewers if (timeline := self.timelines.get(each))) / len(viewers)

    def readable_timeline(self, viewer: Viewer) -> VisibilityTimeline | None:
        """Return when a viewer could see the other aircraft, or None if the vision model has judged no moment yet."""
        timeline = self.timelines.get(viewer)
        return timeline if timeline and timeline.readable else None

    def prepare(self, viewers: Sequence[Viewer]) -> Job[None]:
        """Sample the geometry, and start a timeline for each viewer. The observer is not run."""
        for _ in self._geometry_job:
            yield
        assert self.geometry is not None
        for viewer in viewers:
            kept = self.timelines.pop(viewer, None)
            self.timelines[viewer] = kept or VisibilityTimeline(
                self.world, self.pair, self.geometry, self.unknown, viewer, self._haze_mode
            )
            yield
        self.timelines = dict(list(self.timelines.items())[-max(_MAX_CACHED_TIMELINES, len(viewers)) :])

    def fill(self, viewers: Sequence[Viewer], renderer: Renderer) -> Job[None]:
        """Compute each viewer's timeline, taking them in turns. Restarting the job loses almost no work."""
        yield from self.prepare(viewers)
        jobs = [self.timelines[viewer].fill(renderer) for viewer in dict.fromkeys(viewers)]
        while jobs:
            job = jobs.pop(0)
            if not step(job):
                jobs.append(job)
            yield

    def _compute_geometry(self) -> Job[None]:
        recording = self.recording
        pair = self.pair
        reach_m = haze_reach_m(self.world, pair, self._haze_mode)
        samples = yield from sample_pair(recording.motion, pair, presence_changes_s(recording, pair), reach_m)
        geometry = yield from measure_geometry(recording, self.world, pair, samples, self._haze_mode)
        unknown = unknown_causes(recording, self.world, pair.own, pair.other, geometry.time_s)
        self.not_judged = not_judged(unknown)
        placed = ~is_any_of(unknown, UNPLACED)
        self.nearest = nearest_pass(recording.motion, pair, geometry.time_s, geometry.range_m, placed)
        in_clear = np.maximum(geometry.transmission, geometry.real_transmission) > 0
        (exposed,) = ((unknown == "") & in_clear & ~geometry.covered).nonzero()
        for batch in np.array_split(exposed, len(exposed) // _GROUND_BATCH + 1):
            yield
            unknown[batch] = ground_causes(recording, pair, geometry.time_s[batch])
        self.unknown = unknown
        self.geometry = geometry
