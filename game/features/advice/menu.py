"""This module is "Find my settings" in the game: it asks for the player's screen and sim, and then opens the advice."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame

from ...core.folders import user_folder
from ...core.saving import save_timestamped
from ...documents.html import as_html
from ...models.sims import SIMS, Sim, stored_sim
from ...optics.displays import row_fov_deg, screen_filling
from ...render.pixels import png_bytes
from ...shell.menus.my_screen import ScreenMenus
from ...shell.menus.my_sim import sims_listing
from ...shell.window import Window
from ...ui.keys.commands import PageKey
from ...ui.menu import Menu, MenuListing
from ...ui.page import Action, Page
from ...visibility.ranking import ViewingConditions
from ...visibility.target import BackgroundKind
from ...world.airframes.airframe import load_airframe
from ...world.level import DEFAULT_VISIBILITY_M, is_open_sea
from .page import AdvicePage
from .sim_advice import Advice, clamp_fov_deg
from .sim_document import advice_document
from .sim_picture import advice_picture


class AdviceMenus:
    """Leads the player through the questions that the advice needs answered, skipping those with a stored answer."""

    def __init__(self, window: Window, make_judge_page: Callable[[], Page]) -> None:
        self._window = window
        self._make_judge_page = make_judge_page
        self._game = window.game
        self._pages = window.pages
        self._screen_menus = ScreenMenus(window)
        self._sim = stored_sim(self._game.notices.warn)

    def first_page(self) -> Page:
        """Return the first question that has no answer yet, or else the advice itself."""
        pages = self._pages

        def ask_next() -> None:
            pages.replace(self.first_page())

        if self._game.reload_monitor().assumed:
            return Menu(partial(self._screen_menus.displays, ask_next))
        if self._sim is None:
            return Menu(partial(self._sims_listing, ask_next))
        changes = {
            PageKey.TAB: ("Sim", lambda: pages.push(Menu(partial(self._sims_listing, pages.pop)))),
            PageKey.MY_SCREEN: ("My screen", lambda: pages.push(Menu(self._screen_menus.my_screen))),
        }
        world = self._game.world
        ground: BackgroundKind = "sea" if is_open_sea(world.level.scenery) else world.surface
        return AdvicePage(
            self._make_advice, ground, changes, self._save, self._copy, lambda: pages.push(self._make_judge_page())
        )

    def _sims_listing(self, on_chosen: Action) -> MenuListing:
        def choose(sim: Sim) -> None:
            self._sim = sim
            on_chosen()

        return sims_listing(self._window, choose)

    def _make_advice(self, fov_deg: float | None, ground: BackgroundKind) -> Advice:
        """Return the advice for the player's sim and screen, at `fov_deg` or else at their own field of view."""
        sim = self._sim or SIMS["none"]
        monitor = self._game.monitor
        if monitor.px_per_deg:
            screen = screen_filling(monitor, None)
        else:
            screen = screen_filling(monitor, monitor.size_px or self._screen_menus.row_fields()["size_px"])
            fov_deg = fov_deg or row_fov_deg(self._window.view.player_fov_deg, screen)
            screen = replace(screen, fov_deg=clamp_fov_deg(sim, fov_deg))
        case = ViewingConditions(load_airframe(sim.airframe_id), "side", DEFAULT_VISIBILITY_M, "rows", screen)
        return Advice(sim, case, ["sky", ground])

    def _copy(self, text: str) -> None:
        try:
            pygame.scrap.put_text(text)
        except pygame.error as error:
            self._game.notices.warn(f"The lines were not copied: {error}. The HTML page has them too.")
        else:
            self._game.notices.say("Copied. Paste the lines into your config file.")

    def _save(self, advice: Advice, extension: str) -> None:
        data = png_bytes(advice_picture(advice)) if extension == "png" else as_html(advice_document(advice)).encode()
        path = save_timestamped(user_folder() / "screenshots", f"advice-{advice.sim.id}-%Y%m%d.{extension}", data)
        self._game.notices.say(f"Saved {path}")
