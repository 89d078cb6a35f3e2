"""Opens levels and dropped files, and reloads any file in use when it is saved."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path

from msgspec import structs

from ..arguments.files import open_file
from ..core.errors import InputError
from ..core.toml_files import load_with_warnings
from ..models.catalogue import all_models, disambiguate, find_model
from ..models.model import Model
from ..ui.view import View
from ..world.airframes.airframe import Airframe
from ..world.level import Level, LevelFile, read_level, referenced_files, resolve_level
from .game import Game
from .notices import ParseWarnings


class ModelRegistry:
    def __init__(self, views: Callable[[], list[View]]) -> None:
        self._views = views
        self.met: dict[Path, Model] = {}  # the user's models that have been on show
        self._listed: list[Model] = []  # ours and those in the user's folder, when last looked for

    def on_show(self) -> list[Model]:
        return [pane.model for view in self._views() for pane in view.panes]

    def choices(self, warn: Callable[[str], None]) -> list[Model]:
        """One in use stands for its file, which may be broken just now."""
        self._listed = all_models(warn)
        self.take_stock()
        met = {path.resolve(): model for path, model in self.met.items()}
        listed = [met.pop(each.path.resolve(), each) if each.path else each for each in self._listed]
        return disambiguate([*listed, *met.values()])

    def take_stock(self) -> None:
        """Notes the models on show, and renames any that has gained or lost a namesake."""
        self.met |= {model.path: model for model in self.on_show() if model.path}
        known = {model.path: model for model in (*self._listed, *self.met.values()) if model.path}
        for path, model in zip(known, disambiguate(known.values()), strict=True):
            if self.met.get(path, model) != model:
                self._swap(path, model)

    def reload(self, path: Path) -> None:
        self._swap(path, find_model(str(path)))
        self.take_stock()

    def _swap(self, path: Path, model: Model) -> None:
        old = self.met[path]
        self.met[path] = model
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
    """Watches single files, and one group whose members may come and go."""

    GROUP = object()  # stands for the group among the files that were saved

    def __init__(self) -> None:
        self._find_group: Callable[[], set[Path]] = set
        self._stamps: dict[Hashable, object] = {}
        self._changed: set[Hashable] = set()

    def watch_group(self, find: Callable[[], set[Path]]) -> None:
        self._find_group = find
        self._stamps[self.GROUP] = self._group_stamps()
        self._changed.discard(self.GROUP)

    def saved(self, paths: Iterable[Path]) -> set[Hashable]:
        """An editor may empty a file before it fills it, so a change counts only after one call with no more."""
        stamps: dict[Hashable, object] = {path: _stamp(path) for path in paths}
        stamps[self.GROUP] = self._group_stamps()
        changing = {path for path, stamp in stamps.items() if self._stamps.get(path, stamp) != stamp}
        settled = self._changed - changing
        self._changed = changing
        self._stamps = stamps
        return settled

    def _group_stamps(self) -> dict[Path, _Stamp]:
        return {path: _stamp(path) for path in self._find_group()}


POLL_S = 0.25


class LiveFiles:
    def __init__(self, game: Game, views: Callable[[], list[View]]) -> None:
        self._game = game
        self._views = views
        self.registry = ModelRegistry(views)
        self._watcher = Watcher()  # its group is the files in which a broken level may be mended
        self._doubts = ParseWarnings(game.notices)
        self._dropped_airframe: Path | None = None
        self._dropped_palette: Path | None = None
        self._waited_s = POLL_S

    def models(self) -> list[Model]:
        """Every model to choose from."""
        return self.registry.choices(self._game.notices.warn)

    def start(self, level: Level, view: View) -> None:
        """Every window takes the level's field of view, or has its own back. Only `view` takes the level's map."""
        self._dropped_airframe = self._dropped_palette = None
        self._forget_breakage()
        self._doubts.forget()
        for each in self._views():
            map_mode = each.map.mode
            each.open_level(level.start)
            if each is not view:
                each.map.show(map_mode)
        self._game.paused = False
        self.fly(level)

    def return_to(self, level: Level, view: View) -> None:
        """Starts one whose files were not watched meanwhile."""
        try:
            self.start(read_level(level.path), view)
        except InputError:
            self.start(level, view)
            self._try("level", level.path, self._reload_level)  # says what is wrong, and watches for its mending

    def fly(self, level: Level) -> None:
        """From its first moment, in the windows as they are set. A restart is only this."""
        self._game.start(level)
        for view in self._views():
            self._game.stage(view)
        self._game.introduce()

    def drop(self, path: Path, view: View) -> None:
        """A level starts and a model goes on show. An airframe or a palette dresses the level that is running."""
        match opened := open_file(path.absolute()):
            case Level():
                self.start(opened, view)
                return
            case Model():
                view.set_model(opened)
                self._doubts.forget()
                self.registry.take_stock()
                message = f"Now showing {view.pane.model.name}."
            case _ if not self._game.activity.in_level:
                raise InputError(f"{path.name} can only dress a level. Choose one from the menu, and drop it again.")
            case Airframe():
                self._dropped_airframe = opened.path
                message = f"Every flight now flies the {opened.name}."
                self._reload_level()
            case _:
                self._dropped_palette = opened.files[0]
                message = f"The haze now comes from {opened.files[0].name}."
                self._reload_level()
        self._game.notices.say(f"{message} Save the file and it reloads.")

    def poll(self, elapsed_s: float) -> bool:
        """True if anything was reloaded, or failed to be."""
        self._waited_s += elapsed_s
        if self._waited_s < POLL_S:
            return False
        self._waited_s = 0.0
        self.registry.take_stock()
        if not self._game.activity.in_level:
            self._forget_breakage()
        level_files = self._game.world.level.files
        problems = self._game.notices.problems
        settled = self._watcher.saved((*level_files, *self.registry.met))
        before = dict(problems)
        if self._game.activity.in_level and settled & {*level_files, Watcher.GROUP}:
            self._try("level", self._game.world.level.path, self._reload_level)
        for path in self.registry.met.keys() & settled:
            self._try(path, path, partial(self.registry.reload, path))
        on_show = self.registry.on_show()
        broken = self.registry.met.keys() & problems.keys()
        for path in broken - {model.path for model in on_show}:  # no longer wanted
            del problems[path], self.registry.met[path]
        return self._doubts.tell(self._game.world.level, on_show) or bool(settled) or problems != before

    def _forget_breakage(self) -> None:
        self._watcher.watch_group(set)
        self._game.notices.problems.pop("level", None)

    def _try(self, subject: object, path: Path, reload: Callable[[], None]) -> None:
        notices = self._game.notices
        try:
            reload()
        except InputError as error:
            problem = f"{str(error).replace(str(path), path.name)} The last good version is still running."
            if notices.problems.get(subject) != problem:
                notices.say("")  # which may still be news of a good save
            notices.problems[subject] = problem
        else:
            notices.problems.pop(subject, None)
            self._doubts.forget()
            notices.say(f"Reloaded {path.name}.")

    def _reload_level(self) -> None:
        path = self._game.world.level.path
        self._watcher.watch_group(set)
        file, doubts = load_with_warnings(path, LevelFile)
        if airframe := self._dropped_airframe:
            file = structs.replace(
                file, flight=tuple(structs.replace(each, aircraft=str(airframe)) for each in file.flight)
            )
        if palette := self._dropped_palette:
            file = structs.replace(file, weather=structs.replace(file.weather, palette=str(palette)))
        aircraft = {flight.aircraft for flight in file.flight}
        self._watcher.watch_group(partial(referenced_files, aircraft, file.weather.palette, path.parent))
        self._game.swap_level(resolve_level(file, path, doubts))
        self._forget_breakage()
