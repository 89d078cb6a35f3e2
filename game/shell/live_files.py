"""This module opens levels and files that are dragged onto a window, and reloads any file in use when it is saved."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path

from msgspec import structs

from ..arguments.files import load_any_file
from ..core.errors import InputError
from ..core.memory import free_level_caches
from ..core.toml_files import load_with_warnings
from ..models.catalogue import all_models, disambiguate, find_model
from ..models.model import Model
from ..ui.view import View
from ..world.airframes.airframe import Airframe
from ..world.level import Level, LevelFile, read_level, referenced_files, resolve_level
from ..world.world import World
from .game import Game
from .notices import ParseWarnings

POLL_S = 0.25  # Files are checked for changes this often.


class ModelRegistry:
    """Lists the models that the player can choose, and keeps those in use up to date and distinctly named."""

    def __init__(self, views: Callable[[], list[View]]) -> None:
        self._views = views
        self.used: dict[Path, Model] = {}  # These are the user's own models that any pane has shown.
        self._listed: list[Model] = []  # These are the built-in models and those last found in the user's folder.

    def in_panes(self) -> list[Model]:
        return [pane.model for view in self._views() for pane in view.panes]

    def choices(self, warn: Callable[[str], None]) -> list[Model]:
        """Return every model. One that is in use is listed as last loaded, even if its file is now broken."""
        self._listed = all_models(warn)
        self.refresh()
        used = {path.resolve(): model for path, model in self.used.items()}
        listed = [used.pop(each.path.resolve(), each) if each.path else each for each in self._listed]
        return disambiguate([*listed, *used.values()])

    def refresh(self) -> None:
        """Record the models in the panes, and rename any whose name has started or stopped clashing with another's."""
        self.used |= {model.path: model for model in self.in_panes() if model.path}
        known = {model.path: model for model in (*self._listed, *self.used.values()) if model.path}
        for path, model in zip(known, disambiguate(known.values()), strict=True):
            if self.used.get(path, model) != model:
                self._swap(path, model)

    def reload(self, path: Path) -> None:
        self._swap(path, find_model(str(path)))
        self.refresh()

    def _swap(self, path: Path, model: Model) -> None:
        old = self.used[path]
        self.used[path] = model
        for view in self._views():
            view.swap_model(old, model)


_Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_mode


class Watcher:
    """Detects saved files by polling. It watches single files, and one group whose members may come and go."""

    GROUP = object()  # `changed_files` returns this in place of a path if any file of the group was saved.

    def __init__(self) -> None:
        self._find_group: Callable[[], set[Path]] = set
        self._stamps: dict[Hashable, object] = {}
        self._changed: set[Hashable] = set()

    def watch_group(self, find: Callable[[], set[Path]]) -> None:
        """Watch the files that `find` returns, in place of the previous group. `find` is called again at every poll."""
        self._find_group = find
        self._stamps[self.GROUP] = self._group_stamps()
        self._changed.discard(self.GROUP)

    def changed_files(self, paths: Iterable[Path]) -> set[Hashable]:
        """Return those of `paths` that have changed, and `GROUP` if any file of the watched group has.

        An editor may write in stages, so a change is reported only once a poll finds no further change.
        """
        stamps: dict[Hashable, object] = {path: _stamp(path) for path in paths}
        stamps[self.GROUP] = self._group_stamps()
        changing = {path for path, stamp in stamps.items() if self._stamps.get(path, stamp) != stamp}
        settled = self._changed - changing
        self._changed = changing
        self._stamps = stamps
        return settled

    def _group_stamps(self) -> dict[Path, _Stamp]:
        return {path: _stamp(path) for path in self._find_group()}


class LiveFiles:
    """Puts levels, models, airframes and palettes into the running game, and keeps them in step with their files."""

    def __init__(self, game: Game, views: Callable[[], list[View]]) -> None:
        self._game = game
        self._views = views
        self.registry = ModelRegistry(views)
        # While a level fails to load, the watcher's group holds the files whose editing could fix the error.
        self._watcher = Watcher()
        self._parse_warnings = ParseWarnings(game.notices)
        self._dropped_airframe: Path | None = None
        self._dropped_palette: Path | None = None
        self._since_poll_s = POLL_S

    def models(self) -> list[Model]:
        """Return every model that the player can choose."""
        return self.registry.choices(self._game.notices.warn)

    def prepare_for_level(self, level: Level, view: View | None) -> None:
        """Forget the last level's errors and dragged-in files, and give every window the new field of view.

        Only `view`, or else the first window, opens or closes its map as the level asks.
        """
        self._dropped_airframe = self._dropped_palette = None
        self._clear_level_problem()
        self._parse_warnings.reset()
        views = self._views()
        for each in views:
            map_mode = each.map.mode
            each.open_level(level.start)
            if each is not (view or views[0]):
                each.map.show(map_mode)

    def open_level(self, level: Level, view: View | None) -> None:
        """Show a level, running from its start. Call this only as a mode enters, as `Desktop.open_level` does."""
        self.prepare_for_level(level, view)
        self._game.set_paused(False)
        self._show(level)
        self._game.renderer.patch_cache(level.haze_table).keep_only(self._game.world.fleet.airframes)
        free_level_caches()

    def reopen_level(self, level: Level, view: View) -> None:
        """Open a level as it was last saved. If its file is now broken, open the given version and show the error."""
        try:
            self.open_level(read_level(level.path), view)
        except InputError:
            self.open_level(level, view)
            self._try_reload("level", level.path, self._reload_level)

    def restart_level(self) -> None:
        """Show the running level from its start, leaving the windows and any pause as they are."""
        self._show(self._game.world.level)

    def _show(self, level: Level) -> None:
        self._game.show(World(level))
        for view in self._views():
            self._game.aim_panes(view)
        self._game.announce_level()

    def open_dropped_file(self, path: Path, view: View) -> Level | None:
        """Open a file that the player dragged onto the window of `view`.

        A model, an airframe or a palette is applied at once, and the result is None. A level is returned for the caller
        to open.
        """
        match opened := load_any_file(path.absolute()):
            case Level():
                return opened
            case Model():
                view.set_model(opened)
                self._parse_warnings.reset()
                self.registry.refresh()
                message = f"Now showing {view.focused_pane.model.name}."
            case _ if not self._game.mode.shows_level:
                raise InputError(
                    f"{path.name} can only be used in a level. Choose one from the menu, and drop it again."
                )
            case Airframe():
                self._dropped_airframe = opened.path
                message = f"Every flight now flies the {opened.name}."
                self._reload_level()
            case _:
                self._dropped_palette = opened.files[0]
                message = f"The haze now comes from {opened.files[0].name}."
                self._reload_level()
        self._game.notices.say(f"{message} Save the file and it reloads.")
        return None

    def poll(self, elapsed_s: float) -> bool:
        """Reload the files that have been saved. Return True if any was reloaded, or failed to be."""
        self._since_poll_s += elapsed_s
        if self._since_poll_s < POLL_S:
            return False
        self._since_poll_s = 0.0
        self.registry.refresh()
        if not self._game.mode.shows_level:
            self._clear_level_problem()
        level_files = self._game.world.level.files
        problems = self._game.notices.problems
        settled = self._watcher.changed_files((*level_files, *self.registry.used))
        before = dict(problems)
        if self._game.mode.shows_level and settled & {*level_files, Watcher.GROUP}:
            self._try_reload("level", self._game.world.level.path, self._reload_level)
        for path in self.registry.used.keys() & settled:
            self._try_reload(path, path, partial(self.registry.reload, path))
        in_panes = self.registry.in_panes()
        broken = self.registry.used.keys() & problems.keys()
        for path in broken - {model.path for model in in_panes}:  # A broken model that no pane shows is forgotten.
            self._game.notices.clear_problem(path)
            del self.registry.used[path]
        return self._parse_warnings.update(self._game.world.level, in_panes) or bool(settled) or problems != before

    def _clear_level_problem(self) -> None:
        self._watcher.watch_group(set)
        self._game.notices.clear_problem("level")

    def _try_reload(self, subject: Hashable, path: Path, reload: Callable[[], None]) -> None:
        """Call `reload`. If it fails, show the error as a problem of `subject` until a later reload succeeds."""
        notices = self._game.notices
        try:
            reload()
        except InputError as error:
            problem = f"{str(error).replace(str(path), path.name)} The last good version is still running."
            if notices.problems.get(subject) != problem:
                notices.say("")  # The passing message may still be announcing an earlier, successful reload.
            notices.set_problem(subject, problem)
        else:
            notices.clear_problem(subject)
            self._parse_warnings.reset()
            notices.say(f"Reloaded {path.name}.")

    def _reload_level(self) -> None:
        """Read the level's file again, keeping any airframe and palette that the player has dragged onto the window."""
        path = self._game.world.level.path
        self._watcher.watch_group(set)
        file, parse_warnings = load_with_warnings(path, LevelFile)
        if airframe := self._dropped_airframe:
            file = structs.replace(
                file, flight=tuple(structs.replace(each, aircraft=str(airframe)) for each in file.flight)
            )
        if palette := self._dropped_palette:
            file = structs.replace(file, weather=structs.replace(file.weather, palette=str(palette)))
        aircraft = {flight.aircraft for flight in file.flight}
        self._watcher.watch_group(partial(referenced_files, aircraft, file.weather.palette, path.parent))
        self._game.swap_level(resolve_level(file, path, parse_warnings))
        self._clear_level_problem()
