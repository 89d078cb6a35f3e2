"""This module takes the player's input during one search: their tallies, and where their view pointed."""

from ....optics.screen import Screen
from ....ui.hud.viewports import Viewport
from ....ui.widgets import Point
from .round import HuntEncounter
from .scan import BanditInScan, Scan
from .stages import RUN_S

# Clicks are ignored for this long as a search opens and after each click, so that a double click counts once.
_DEBOUNCE_S = 0.4


class HuntSearch:
    """Passes the player's tallies to an encounter, and holds the recorded scan."""

    def __init__(self, encounter: HuntEncounter) -> None:
        self.encounter = encounter
        self.scan = Scan()
        self.wrong_at_px: Point | None = None  # After a click that missed the bandit, this briefly holds its position.
        self._since_click_s = 0.0

    def update(self, elapsed_s: float) -> None:
        self._since_click_s += elapsed_s
        if self._since_click_s > 2 * _DEBOUNCE_S:
            self.wrong_at_px = None

    def tally(self, viewport: Viewport, at_px: Point, unzoomed: Screen) -> None:
        """Judge a claim that a bandit is at a point, unless that is outside the picture or too soon after the last."""
        if self._since_click_s < _DEBOUNCE_S or not viewport.rect.collidepoint(at_px):
            return
        encounter = self.encounter
        wrong_before = encounter.wrong_clicks
        encounter.tally(viewport.projection, at_px)
        encounter.zoomed = viewport.projection.screen.fov_deg < unzoomed.fov_deg
        self._since_click_s = 0.0
        self.wrong_at_px = at_px if encounter.wrong_clicks > wrong_before else None

    def is_out_of_time(self, time_s: float) -> bool:
        """Return True if the time has run out, and at least one frame has been drawn that a replay could show."""
        return time_s >= RUN_S and bool(self.scan.frames)

    def trace_missed_bandit(self, time_s: float) -> BanditInScan:
        """Follow the first bandit that was not found through the scan, which ended at `time_s`."""
        approach = self.encounter.approach
        bandit = next(each for each in approach.bandits if each not in self.encounter.found_m)
        return BanditInScan.trace(self.scan, approach, bandit, min(time_s, RUN_S))
