"""Whether the player sees the bandit, and the padlock, which never knows more than that."""

from typing import Literal

import numpy as np

from ...shell.clock import STEP_S
from ...shell.game import Game
from ...ui.hud.viewports import Viewport
from ...visibility.occlusion import hidden_by
from ...visibility.verdict import Cause
from .duel import BANDIT

Loss = Cause | Literal["elsewhere"]  # the last is off the screen

GRACE_S = 1.5  # for which the eyes carry on along his path
_PATIENCE_S = 0.8  # for which a press waits, since the observer needs a moment
_REST_FRAMES = 5  # between verdicts, which would otherwise take all the spare time


class Padlock:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.lost_to: Loss | None = "elsewhere"  # None while he is seen
        self._verdict: Loss | None = "elsewhere"
        self._unseen_s = self._wanted_s = 0.0
        self._rest_frames = 0

    @property
    def holds(self) -> bool:
        return self._game.following

    @property
    def slipping(self) -> bool:
        return self.holds and self._unseen_s > GRACE_S / 4

    def press(self) -> None:
        if self.holds:
            self._game.following = False
            self._game.camera_control.recentre()
        else:
            self._wanted_s = _PATIENCE_S

    def look(self, viewport: Viewport, elapsed_s: float) -> bool:
        """At the frame that was last drawn. True if a press has just been answered."""
        self.lost_to = self._judge(viewport)
        if self._wanted_s <= 0:
            return False
        self._wanted_s -= elapsed_s
        if self.lost_to is None:
            self._game.selected = BANDIT
            self._game.following = True
            self._unseen_s = self._wanted_s = 0.0
            self._game.notices.say("")
        elif self._wanted_s <= 0:  # the same words whether or not he is on the screen
            self._game.notices.say("No tally. Find him with the arrows or a drag, then press {F}.")
        return self._wanted_s <= 0

    def step(self) -> None:
        self._unseen_s = self._unseen_s + STEP_S if self.holds and self.lost_to else 0.0
        if self._unseen_s >= GRACE_S:
            self._game.following = False
            self._game.notices.say("Lost sight. Find him and press {F}. Space looks ahead.")

    def _judge(self, viewport: Viewport) -> Loss | None:
        projection = viewport.projection
        if not projection.within(viewport.box)[BANDIT]:  # the gauges cover the foot of the screen
            self._verdict = "elsewhere"
            self._rest_frames = 0
        elif self._rest_frames:
            self._rest_frames -= 1
        elif answer := self._game.predictions.your_seeing(projection, BANDIT, self._game.quality):
            self._verdict = answer.value.lost_to
            self._rest_frames = _REST_FRAMES
        # A verdict is from a moment ago, and does not outlast his going behind something.
        return self._verdict or hidden_by(projection, np.array([BANDIT]))[0]
