"""This module analyses every other aircraft for a written debrief, within a fixed number of runs of the observer.

Geometry settles most aircraft of a large recording. If only a few are left, each is judged just as it is in the window.
If many are left, they divide the budget and share their judgements. No result depends on timing.
"""

from collections.abc import Sequence

from ...core.jobs import Job
from ...render.renderer import Renderer
from ...visibility.viewer import Viewer
from .estimate import JudgementPool
from .judging import MAX_JUDGEMENTS
from .pair_visibility import PairVisibility

MAX_SEPARATE_CONTACTS = 8  # If more aircraft than this need the observer, they share its judgements.
_JUDGEMENTS_PER_VIEWER = 120  # They then divide this many. Pinning down each first sighting takes more.
_PREPARING_SHARE = 0.2  # Sampling the geometry is about this fraction of the work.


class ContactBatch:
    """Computes when each of many other aircraft (contacts) could be seen, and reports the progress."""

    def __init__(self, contacts: Sequence[PairVisibility], viewers: Sequence[Viewer]) -> None:
        self._contacts = contacts
        self._viewers = list(dict.fromkeys(viewers))
        self.share_done = 0.0
        self.crowded = False  # This becomes True if the contacts have to share the observer's judgements.

    def fill(self) -> Job[None]:
        renderer = Renderer()  # Its caches are large, and are freed before the report is written.
        doubtful = []
        for number, contact in enumerate(self._contacts, 1):
            yield from contact.prepare(self._viewers)
            if any(contact.timelines[viewer].needs_observer for viewer in self._viewers):
                doubtful.append(contact)
            else:
                yield from contact.fill(self._viewers, renderer)
            self.share_done = _PREPARING_SHARE * number / len(self._contacts)
        self.crowded = len(doubtful) > MAX_SEPARATE_CONTACTS
        pools = {viewer: JudgementPool() for viewer in self._viewers if self.crowded}
        budgets = dict.fromkeys(self._viewers, _JUDGEMENTS_PER_VIEWER)
        for row, contact in enumerate(doubtful):
            for column, viewer in enumerate(self._viewers, 1):
                timeline = contact.timelines[viewer]
                # The earlier contacts get more than an even share, because the later ones gain from their judgements.
                allowance = max(2 * budgets[viewer] // (len(doubtful) - row + 1), 0) if self.crowded else MAX_JUDGEMENTS
                yield from timeline.fill(renderer, min(allowance, MAX_JUDGEMENTS), pools.get(viewer))
                budgets[viewer] -= min(timeline.judged_count, allowance)
                judged = (row + column / len(self._viewers)) / len(doubtful)
                self.share_done = _PREPARING_SHARE + (1 - _PREPARING_SHARE) * judged
