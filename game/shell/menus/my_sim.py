"""This module builds the menu that asks which flight simulator the player flies, and stores the answer."""

from collections.abc import Callable
from functools import partial

from ...models.sims import SIMS, Sim, is_imitation, remember_sim, stored_sim
from ...ui.menu import MenuItem, MenuListing
from ..window import Window


def sims_listing(window: Window, on_chosen: Callable[[Sim], None] | None = None) -> MenuListing:
    """List the simulators. Choosing one stores it, and then calls `on_chosen` or else returns to the previous page."""

    def choose(sim: Sim) -> None:
        remember_sim(sim, window.game.notices.warn)
        if on_chosen:
            on_chosen(sim)
        else:
            window.pages.pop()

    items = [
        MenuItem(sim.name, partial(choose, sim), _note(sim), sim.model.name, keeps_open=True) for sim in SIMS.values()
    ]
    chosen = stored_sim()
    return MenuListing("Which sim do you fly?", items, list(SIMS).index(chosen.id) if chosen else 0)


def _note(sim: Sim) -> str:
    uses = "The hunt, the fight and the debrief start with"
    if is_imitation(sim.model):
        return f"{uses} Tally's imitation of the way that it draws distant aircraft."
    if sim.id == "none":
        return f"{uses} aircraft at true size."
    return f"{uses} its Smart Scaling, which enlarges distant aircraft."
