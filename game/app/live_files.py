"""Opens levels and dropped files, and reloads any file in use when it is saved."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path

from msgspec import structs

from ..core.errors import InputError
from ..core.toml_files import load_with_doubts
from ..models.catalogue import all_models, find_model, told_apart
from ..models.model import Model
from ..models.own_model import doubts_about
from ..world.airframes.airframe import Airframe
from ..world.level import Level, LevelFile, named_files, resolve
from .any_file import open_file
from .game import Game
from .windows.view import View

POLL_S = 0.25
_MOST_DOUBTS = 3  # shown for one level
_NAMED = "named"  # stands among the watched paths for all that a broken level names
_Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_mode


class LiveFiles:
    def __init__(self, game: Game, views: Callable[[], list[View]]) -> None:
        self._game, self._views = game, views
        self._met: dict[Path, Model] = {}  # the user's models that have been on show
        self._listed: list[Model] = []  # ours and those in the user's folder, when last looked for
        self._dropped_airframe: Path | None = None
        self._dropped_palette: Path | None = None
        self._named: Callable[[], set[Path]] = set  # finds the files in which a broken level may be mended
        self._stamps: dict[Hashable, object] = {}
        self._changed: set[Hashable] = set()
        self._doubts: list[str] = []  # those that the player has been told of
        self._waited_s = POLL_S

    def models(self) -> list[Model]:
        """Every model to choose from. One in use stands for its file, which may be broken just now."""
        self._listed = all_models(self._game.notices.warn)
        self._note_models()
        met = {path.resolve(): model for path, model in self._met.items()}
        listed = [met.pop(each.path.resolve(), each) if each.path else each for each in self._listed]
        return told_apart([*listed, *met.values()])

    def start(self, level: Level, view: View) -> None:
        self._dropped_airframe = self._dropped_palette = None
        self._forget_breakage()
        self._retell_doubts()
        self._game.start(level)
        view.open_level(level.start)
        for each in self._views():
            self._game.stage(each)
        self._game.introduce()

    def drop(self, path: Path, view: View) -> None:
        """A level starts and a model goes on show. An airframe or a palette dresses the level that is running."""
        match opened := open_file(path.absolute()):
            case Level():
                self.start(opened, view)
                return
            case Model():
                view.set_model(opened)
                self._retell_doubts()
                self._note_models()
                message = f"Now showing {view.pane.model.name}."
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
        self._note_models()
        level_files, problems = self._game.world.level.files, self._game.notices.problems
        stamps: dict[Hashable, object] = {path: _stamp(path) for path in (*level_files, *self._met)}
        stamps[_NAMED] = self._named_stamps()
        changing = {path for path, stamp in stamps.items() if self._stamps.get(path, stamp) != stamp}
        # An editor may empty a file before it fills it, so wait for one poll with no change.
        settled, self._changed, self._stamps = self._changed - changing, changing, stamps
        before = dict(problems)
        if settled & {*level_files, _NAMED}:
            self._try("level", self._game.world.level.path, self._reload_level)
        for path in self._met.keys() & settled:
            self._try(path, path, partial(self._reload_model, path))
        on_show = {pane.model.path for view in self._views() for pane in view.panes}
        for path in (self._met.keys() & problems.keys()) - on_show:  # broken, and no longer wanted
            del problems[path], self._met[path]
        return self._tell_doubts() or bool(settled) or problems != before

    def _named_stamps(self) -> dict[Path, _Stamp]:
        return {path: _stamp(path) for path in self._named()}

    def _watch_named(self, find: Callable[[], set[Path]]) -> None:
        self._named = find
        self._stamps[_NAMED] = self._named_stamps()
        self._changed.discard(_NAMED)

    def _forget_breakage(self) -> None:
        self._watch_named(set)
        self._game.notices.problems.pop("level", None)

    def _tell_doubts(self) -> bool:
        """Warns of those in the files now in use, however they came to be. True if that changes anything."""
        doubts = list(self._game.world.level.doubts)
        if len(doubts) > _MOST_DOUBTS:
            name, more = self._game.world.level.path.name, len(doubts) - _MOST_DOUBTS
            doubts[_MOST_DOUBTS:] = [f"{name} has {more:,} more like that. The check command lists them all."]
        doubts += [doubt for view in self._views() for pane in view.panes for doubt in doubts_about(pane.model)]
        told, self._doubts = self._doubts, doubts
        self._game.notices.withdraw(set(told) - set(doubts))
        for doubt in doubts:
            if doubt not in told:
                self._game.notices.warn(doubt)
        return told != doubts

    def _retell_doubts(self) -> None:
        """A file that is opened or saved again has its doubts told again, at the next poll."""
        self._game.notices.withdraw(self._doubts)
        self._doubts = []

    def _note_models(self) -> None:
        for view in self._views():
            self._met |= {pane.model.path: pane.model for pane in view.panes if pane.model.path}
        known = {model.path: model for model in (*self._listed, *self._met.values()) if model.path}
        for path, model in zip(known, told_apart(known.values()), strict=True):
            if self._met.get(path, model) != model:  # it has gained or lost a namesake
                self._swap_model(path, model)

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
            self._retell_doubts()
            notices.say(f"Reloaded {path.name}.")

    def _reload_level(self) -> None:
        path = self._game.world.level.path
        self._watch_named(set)
        file, doubts = load_with_doubts(path, LevelFile)
        if airframe := self._dropped_airframe:
            file = structs.replace(
                file, flight=tuple(structs.replace(each, aircraft=str(airframe)) for each in file.flight)
            )
        if palette := self._dropped_palette:
            file = structs.replace(file, weather=structs.replace(file.weather, palette=str(palette)))
        aircraft = {flight.aircraft for flight in file.flight}
        self._watch_named(partial(named_files, aircraft, file.weather.palette, path.parent))
        self._game.swap_level(resolve(file, path, doubts))
        self._forget_breakage()

    def _reload_model(self, path: Path) -> None:
        self._swap_model(path, find_model(str(path)))
        self._note_models()

    def _swap_model(self, path: Path, model: Model) -> None:
        old, self._met[path] = self._met[path], model
        for view in self._views():
            view.swap_model(old, self._met[path])
