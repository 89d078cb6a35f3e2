"""What the player is doing in the flight. The loop, the input and the HUD ask this, and know of no mode."""

from collections.abc import Callable, Mapping

from ..ui.hud.hit_map import HitMap
from ..ui.hud.overlay import Overlay
from ..ui.keys.bindings import Control
from ..ui.keys.commands import Command
from ..ui.widgets import Point
from ..world.motion.flight_model import Stick

# For `Activity.only`: what no activity need refuse.
WINDOW_CONTROLS = frozenset[Control](
    (Command.MENU, Command.HELP, Command.QUIT, Command.FULL_SCREEN, Command.CURSOR, Command.RECENTRE, Command.PANELS)
)


class Mode:
    """This one is looking around a level. The others change its answers."""

    name = ""  # such as "the fight". One with a name closes every page, and unpauses, as it begins and ends
    overlay = Overlay()
    only: frozenset[Control] | None = None  # if given, every command but these and its own is refused
    flown = False  # the keys that fly the camera are the stick and the throttle
    rewinds = True  # time may be stepped back
    in_level = True  # the world is that of a level's file, which may be reloaded or dressed

    def commands(self) -> Mapping[Command, Callable[[], None]]:
        """What it does just now in place of the usual handlers."""
        return {}

    def allows(self, command: Command) -> bool:
        return self.only is None or command in self.only or command in WINDOW_CONTROLS

    def needs(self, window: object) -> bool:
        """Whether it must end as that one closes."""
        return False

    def step(self, time_s: float, stick: Stick) -> None:
        """On each fixed step, before any frame shows a moment up to `time_s`. Never while paused or under a page."""

    def update(self, elapsed_s: float) -> bool:
        """On every pass of the loop, before the steps. True asks for a redraw."""
        return False

    def work(self) -> bool:
        """Does a few milliseconds of work in a frame's spare time. False if there is none."""
        return False

    def grab(self, frame: HitMap, at_px: Point) -> Callable[[Point], None] | None:
        """Claims a press of the mouse, by giving what is to hear of its place now and until it is let go."""
        return None

    def click(self, frame: HitMap, at_px: Point) -> bool:
        """On the picture, or at the crosshair. True if it is not to select an aircraft."""
        return False

    def end(self) -> None:
        """Once, when another takes its place or the game closes."""
