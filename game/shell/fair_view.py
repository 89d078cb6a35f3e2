"""The hunt and the fight are played with haze and textures, since the lack of either makes a bandit easier to see."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..optics.haze import HazeMode
from .game import Game


def impose_fair_view(game: Game) -> Callable[[], None]:
    """Gives the way back to the player's own choices."""

    def choose(haze_mode: HazeMode, textured: bool) -> None:
        game.haze_mode, game.quality = haze_mode, replace(game.quality, textured=textured)

    put_back = partial(choose, game.haze_mode, game.quality.textured)
    choose("rows", True)
    return put_back
