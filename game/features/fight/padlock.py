"""This module is the padlock, which keeps the view on the bandit only while the observer says that he can be seen."""

from typing import Literal

import numpy as np

from ...optics.camera import HeadPose
from ...shell.clock import STEP_S
from ...shell.game import Game
from ...shell.mixer import Mixer
from ...ui.hud.viewports import Viewport
from ...visibility.occlusion import hidden_by
from ...visibility.verdict import Cause
from ...world.motion.vectors import Vector, unit
from . import sounds
from .duel import BANDIT
from .snap_views import over_the_rail

UnseenCause = Cause | Literal["elsewhere"]  # "elsewhere" means that the bandit is off the screen.

GRACE_S = 1.5  # The padlock follows an unseen bandit for this long before it breaks.
_PRESS_TIMEOUT_S = 0.8  # A press of the key waits this long for a verdict, since the observer takes a moment.
_MIN_LOOK_INTERVAL_S = 0.02  # At 60 frames a second, only every other picture is judged.
_LOOKS_BETWEEN_VERDICTS = 3  # Without this gap, verdicts would take all the spare time.
_ADVICE_S = 2.5  # Advice on the stick soon becomes wrong, so it is shown for no longer than this.
_NOSE_SECTOR_DEG = 35  # Within this angle of the nose or the tail, rolling does little to uncover him.


def stick_advice(head: HeadPose) -> str:
    """Return how to uncover a bandit whom the cockpit hides in this direction, or "" if no simple move does."""
    yaw_deg = head.signed_yaw_deg
    if head.pitch_deg >= 0 or abs(yaw_deg) > 180 - _NOSE_SECTOR_DEG:
        return ""
    if abs(yaw_deg) < _NOSE_SECTOR_DEG:
        return "Lost sight under your nose. Ease the stick forward."
    side = "right" if yaw_deg > 0 else "left"
    return f"Lost sight under your {side} side. Roll {side}."


class Padlock:
    """Tracks whether the player can see the bandit, and locks the view onto him on request while they can."""

    def __init__(self, game: Game, mixer: Mixer) -> None:
        self._game = game
        self._mixer = mixer
        self.lost_to: UnseenCause | None = "elsewhere"  # This is None while the bandit is seen.
        self.seen_toward: Vector | None = None  # This is his direction in the last picture, if he was seen in it.
        self._verdict: UnseenCause | None = "elsewhere"
        self._unseen_s = 0.0
        self._advice = ""
        self._advice_age_s = 0.0
        self._press_left_s = 0.0
        self._since_look_s = 0.0
        self._looks_to_verdict = 0

    @property
    def holds(self) -> bool:
        return self._game.following

    @property
    def slipping(self) -> bool:
        """Return True if the padlock is still on, but the bandit has been unseen for long enough to warn the player."""
        return self.holds and self._unseen_s > GRACE_S / 4

    def press(self) -> None:
        """Release the padlock if it is on. Otherwise ask for it, which succeeds if the bandit is seen shortly."""
        if self.holds:
            self._game.set_following(False)
            self._game.camera_control.recentre()
        else:
            self._press_left_s = _PRESS_TIMEOUT_S

    def update(self, viewport: Viewport, elapsed_s: float) -> bool:
        """Judge the picture that the player sees, and answer any waiting press. Return True if one was answered."""
        self._since_look_s += elapsed_s
        if self._since_look_s >= _MIN_LOOK_INTERVAL_S:
            self._since_look_s = 0.0
            self.lost_to = self._judge(viewport)
            self.seen_toward = None if self.lost_to else unit(viewport.projection.sightlines.offset_m[BANDIT].tolist())
        if self._press_left_s <= 0:
            return False
        self._press_left_s -= elapsed_s
        if self.lost_to is None:
            self._game.select(BANDIT, follow=True)
            self._unseen_s = self._press_left_s = 0.0
            self._game.notices.say("")
            self._mixer.play(sounds.tally)
        elif self._press_left_s <= 0:  # The message must not reveal whether the bandit is on the screen.
            self._game.notices.say("No tally. Look with {I} {J} {K} {L} or a drag, and press {F} when you see him.")
        return self._press_left_s <= 0

    def step(self) -> None:
        """Count one fixed step, and break the padlock if the bandit has been unseen for too long."""
        self._unseen_s = self._unseen_s + STEP_S if self.holds and self.lost_to else 0.0
        self._advice_age_s += STEP_S
        if self._advice and self._advice_age_s >= _ADVICE_S:
            self._game.notices.withdraw([self._advice])
            self._advice = ""
        if self._unseen_s >= GRACE_S:
            self._break()

    def _break(self) -> None:
        """Let go of the bandit, and tell the player how to get him back."""
        game = self._game
        game.set_following(False)
        self._advice = ""
        self._advice_age_s = 0.0
        if self.lost_to == "cockpit":  # The head has followed him, and now faces the inside of the cockpit.
            head = game.camera_control.head_goal
            game.camera_control.snap_to(over_the_rail(head))
            self._advice = stick_advice(head)
        game.notices.say(self._advice or "Lost sight. Look with {I} {J} {K} {L}, and press {F} when you see him.")
        self._mixer.play(sounds.sight_lost)

    def _judge(self, viewport: Viewport) -> UnseenCause | None:
        """Return why the bandit cannot be seen in a viewport, or None if he can."""
        projection = viewport.projection
        if not projection.within(viewport.box)[BANDIT]:  # The viewport excludes the gauges at the foot of the screen.
            self._verdict = "elsewhere"
            self._looks_to_verdict = 0
        elif self._looks_to_verdict:
            self._looks_to_verdict -= 1
        elif answer := self._game.predictions.player_visibility(projection, BANDIT, self._game.quality):
            self._verdict = answer.value.lost_to
            self._looks_to_verdict = _LOOKS_BETWEEN_VERDICTS
        # The verdict is a few frames old, so check whether the bandit has gone behind something since.
        return self._verdict or hidden_by(projection, np.array([BANDIT]))[0]
