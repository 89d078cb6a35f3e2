"""Opens levels and dropped files, and reloads any file in use when it is saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import structs

from ...core.errors import InputError
from ...core.toml_files import load_with_doubts
from ...models.model import Model
from ...ui.view import View
from ...world.airframes.airframe import Airframe
from ...world.level import Level, LevelFile, named_files, read_level, resolve
from ..game import Game
from .any_file import open_file
from .doubts import DoubtTeller
from .model_shelf import ModelShelf
from .watch import Watcher

POLL_S = 0.25


class LiveFiles:
    def __init__(self, game: Game, views: Callable[[], list[View]]) -> None:
        self._game, self._views = game, views
        self.shelf = ModelShelf(views)
        self._watcher = Watcher()  # its group is the files in which a broken level may be mended
        self._doubts = DoubtTeller(game.notices)
        self._dropped_airframe: Path | None = None
        self._dropped_palette: Path | None = None
        self._waited_s = POLL_S

    def models(self) -> list[Model]:
        """Every model to choose from."""
        return self.shelf.choices(self._game.notices.warn)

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
                self.shelf.take_stock()
                message = f"Now showing {view.pane.model.name}."
            case _ if not self._game.activity.in_level:
                raise InputError(f"{path.name} can only dress a level. Choose one from the menu, and drop it again.")
            case Airframe():
                self._dropped_airframe, message = opened.path, f"Every flight now flies the {opened.name}."
                self._reload_level()
            case _:
                self._dropped_palette, message = opened.files[0], f"The haze now comes from {opened.files[0].name}."
                self._reload_level()
        self._game.notices.say(f"{message} Save the file and it reloads.")

    def poll(self, elapsed_s: float) -> bool:
        """True if anything was reloaded, or failed to be."""
        self._waited_s += elapsed_s
        if self._waited_s < POLL_S:
            return False
        self._waited_s = 0.0
        self.shelf.take_stock()
        if not self._game.activity.in_level:
            self._forget_breakage()
        level_files, problems = self._game.world.level.files, self._game.notices.problems
        settled = self._watcher.saved((*level_files, *self.shelf.met))
        before = dict(problems)
        if self._game.activity.in_level and settled & {*level_files, Watcher.GROUP}:
            self._try("level", self._game.world.level.path, self._reload_level)
        for path in self.shelf.met.keys() & settled:
            self._try(path, path, partial(self.shelf.reload, path))
        on_show = self.shelf.on_show()
        broken = self.shelf.met.keys() & problems.keys()
        for path in broken - {model.path for model in on_show}:  # no longer wanted
            del problems[path], self.shelf.met[path]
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
        file, doubts = load_with_doubts(path, LevelFile)
        if airframe := self._dropped_airframe:
            file = structs.replace(
                file, flight=tuple(structs.replace(each, aircraft=str(airframe)) for each in file.flight)
            )
        if palette := self._dropped_palette:
            file = structs.replace(file, weather=structs.replace(file.weather, palette=str(palette)))
        aircraft = {flight.aircraft for flight in file.flight}
        self._watcher.watch_group(partial(named_files, aircraft, file.weather.palette, path.parent))
        self._game.swap_level(resolve(file, path, doubts))
        self._forget_breakage()
