"""This module defines modes, such as exploring, the hunt and the fight, and the stack that changes between them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..ui.hud.frame_state import Overlay
from ..ui.hud.hit_map import HitMap
from ..ui.keys.commands import Command
from ..ui.page import Action
from ..ui.view import View
from ..ui.widgets import Point
from ..world.motion.flight_model import Stick

_ALWAYS_ALLOWED = frozenset(
    (
        Command.MENU,
        Command.HELP,
        Command.QUIT,
        Command.FULL_SCREEN,
        Command.TOGGLE_CURSOR,
        Command.RECENTRE,
        Command.PANELS,
    )
)


class Mode:
    """Base class for what the player is doing, such as exploring or fighting. The main loop calls its methods.

    By default, they do nothing and allow every command. A constructor must change nothing in the game. Set things up in
    `enter`, and undo them in `exit`.
    """

    # Messages use this name, such as "the fight". Exploring has none. Switching to or from a mode with a name closes
    # every page and ends a pause.
    name = ""
    overlay = Overlay()
    allowed_commands: frozenset[Command] | None = None  # If this is set, other commands are refused.
    # This maps a command that the mode refuses to one of its own, which takes over that key on every keyboard layout.
    borrowed_keys: Mapping[Command, Command] = {}
    piloted = False  # If this is True, the movement keys are the stick and the throttle.
    can_rewind = True
    shows_level = True  # If this is True, the world comes from a level's file, which is reloaded when it is saved.
    # A scored mode sets this to True. Haze and textures are then forced on, and the scenery keeps its full detail on a
    # slow machine, because a crisp bandit is easier to see against clear air, flat colour or coarse ground.
    fair_view = False

    def enter(self) -> None:
        """Start the mode. The loop calls this once, before the mode's first frame.

        This must not raise InputError. Load anything that can fail before requesting the mode.
        """

    def exit(self) -> None:
        """End the mode. The loop calls this once, when the mode is replaced or popped, or when the game closes."""

    def commands(self, view: View, hit_map: HitMap) -> Mapping[Command, Action]:
        """Return the mode's own handlers, which replace the usual ones, for a command given in the window of `view`."""
        return {}

    def allows(self, command: Command) -> bool:
        """Return whether the usual handler of a command may run in this mode."""
        return self.allowed_commands is None or command in self.allowed_commands or command in _ALWAYS_ALLOWED

    def update(self, elapsed_s: float) -> bool:
        """Do whatever is due once in each frame, before time advances. Return True to ask for a redraw."""
        return False

    def step(self, time_s: float, stick: Stick) -> None:
        """Advance by one fixed step, which ends at `time_s`. No steps run during a pause or while a page is open."""

    def work(self) -> bool:
        """Do one slice of background work. Return False if there is none to do."""
        return False

    @property
    def work_is_awaited(self) -> bool:
        """Return True if finishing the background work matters more to the player just now than the frame rate."""
        return False

    def start_drag(self, hit_map: HitMap, at_px: Point) -> Callable[[Point], None] | None:
        """Return a callback that receives the pointer's position during a drag, or None to ignore the press."""
        return None

    def click(self, hit_map: HitMap, at_px: Point) -> bool:
        """Handle a click in the view. Return True to stop it from selecting an aircraft."""
        return False

    def on_drawn(self, view: View, hit_map: HitMap) -> bool:
        """Receive what the window of `view` has just shown to the player. Return True to ask for another redraw."""
        return False

    def on_window_closed(self, view: View) -> None:
        """Respond to the closing of the window that showed `view`."""


class ModeChange(NamedTuple):
    """Describes a requested change: how many modes exit from the top of the stack, and which mode then enters."""

    exits: int | None  # None means all of them.
    mode: Mode | None


class ModeStack:
    """Holds the running mode and any suspended under it. A change is only requested here; the loop carries it out."""

    def __init__(self) -> None:
        self._modes = [Mode()]
        self._requests: list[ModeChange] = []

    @property
    def current(self) -> Mode:
        return self._modes[-1]

    @property
    def change_pending(self) -> bool:
        return bool(self._requests)

    @property
    def has_suspended_mode(self) -> bool:
        return len(self._modes) > 1

    def switch(self, mode: Mode) -> None:
        """Request that `mode` replace every mode on the stack."""
        self._requests.append(ModeChange(None, mode))

    def push(self, mode: Mode) -> None:
        """Request that `mode` run until it is popped. The current mode is suspended, and its world stays as it is."""
        self._requests.append(ModeChange(0, mode))

    def pop(self) -> None:
        """Request that the pushed mode exit, and that the mode under it carry on."""
        self._requests.append(ModeChange(1, None))

    def apply_changes(self, on_switch: Callable[[list[Mode], Mode], None]) -> None:
        """Carry out the requests. A switch calls `on_switch` between the old modes' exits and the new one's entry."""
        while self._requests:
            exits, mode = self._requests.pop(0)
            old_modes = self._exit(len(self._modes) if exits is None else exits)
            if mode:
                self._modes.append(mode)
                if exits is None:
                    on_switch(old_modes, mode)
                mode.enter()

    def close(self) -> None:
        """Exit every mode as the game closes. A mode that was requested but has not entered is discarded."""
        self._requests.clear()
        self._exit(len(self._modes))
        self._modes.append(Mode())

    def _exit(self, count: int) -> list[Mode]:
        old_modes = [self._modes.pop() for _ in range(count)]
        for mode in old_modes:
            mode.exit()
        return old_modes
