"""The models that a player can choose from, each with a name that tells it from the others."""

from collections.abc import Callable
from pathlib import Path

from ...models.catalogue import all_models, find_model, told_apart
from ...models.model import Model
from ...ui.view import View


class ModelShelf:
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
        return told_apart([*listed, *met.values()])

    def take_stock(self) -> None:
        """Notes the models on show, and renames any that has gained or lost a namesake."""
        self.met |= {model.path: model for model in self.on_show() if model.path}
        known = {model.path: model for model in (*self._listed, *self.met.values()) if model.path}
        for path, model in zip(known, told_apart(known.values()), strict=True):
            if self.met.get(path, model) != model:
                self._swap(path, model)

    def reload(self, path: Path) -> None:
        self._swap(path, find_model(str(path)))
        self.take_stock()

    def _swap(self, path: Path, model: Model) -> None:
        old, self.met[path] = self.met[path], model
        for view in self._views():
            view.swap_model(old, model)
