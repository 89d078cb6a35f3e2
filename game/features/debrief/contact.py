"""All that is worked out about one pair. The window and the command both read this."""

from collections.abc import Sequence

from ...core.jobs import Job, work_on
from ...optics.haze import HazeMode
from ...render.renderer import Renderer
from ...visibility.viewer import Viewer
from ...world.world import World
from .geometry import Pair, PairGeometry, nearest, tracking
from .strip import Strip

_TRACKING_SHARE = 0.2  # of the work
_MOST_STRIPS = 24  # kept, for a player who changes model and comes back


class Contact:
    """It holds while the world's weather stays as it is."""

    def __init__(self, world: World, pair: Pair, haze_mode: HazeMode, renderer: Renderer) -> None:
        self.world = world
        self.pair = pair
        self.renderer = renderer
        self.track: PairGeometry | None = None
        self.nearest_s = self.nearest_m = 0.0  # once there is a track
        self.strips: dict[Viewer, Strip] = {}
        self._haze_mode = haze_mode
        self._tracked = 0.0
        self._tracking = self._track()

    def share_done(self, viewers: Sequence[Viewer]) -> float:
        judged = sum(self.strips[each].share_done for each in viewers if each in self.strips) / len(viewers)
        return 1.0 if judged == 1 else _TRACKING_SHARE * self._tracked + (1 - _TRACKING_SHARE) * judged

    def filling(self, viewers: Sequence[Viewer]) -> Job[None]:
        """The strips take turns. It may be dropped for another, which loses next to nothing."""
        for _ in self._tracking:
            yield
        assert self.track is not None
        for viewer in viewers:
            kept = self.strips.pop(viewer, None)
            self.strips[viewer] = kept or Strip(self.world, self.pair, self.track, viewer, self._haze_mode)
            yield
        self.strips = dict(list(self.strips.items())[-max(_MOST_STRIPS, len(viewers)) :])
        jobs = [self.strips[viewer].filling(self.renderer) for viewer in dict.fromkeys(viewers)]
        while jobs:
            job = jobs.pop(0)
            if not work_on(job):
                jobs.append(job)
            yield

    def _track(self) -> Job[None]:
        track = yield from tracking(self.world, self.pair, self._haze_mode, self._note)
        self.nearest_s, self.nearest_m = yield from nearest(self.world, self.pair, track)
        self.track = track
        self._tracked = 1.0

    def _note(self, share: float) -> None:
        self._tracked = share
