"""This module defines the pages of a hunt's encounter, which come before and after the search for the bandit.

They are the briefing, the pause, the turn after a tally, the question on the bandit's aspect, and the score.
"""

from collections.abc import Callable
from functools import partial

import pygame

from ....core.units import fine_range_text, range_text
from ....optics.screen import Screen
from ....optics.sightlines import Sightlines
from ....render.pixels import as_surface
from ....ui.keys.bindings import Binding, control_of, localise_key_names
from ....ui.keys.commands import Command, PageKey
from ....ui.layout import Box, ColumnSpec, Flow, TableLayout, draw_card, draw_label
from ....ui.page import CARD, Action, Page, bar_px
from ....ui.text import AMBER, GREEN, MUTED, NAVY, RED, SLATE, WHITE, Colour, line_height, text_width
from ....ui.widgets import chip_width_px, draw_chip, draw_panel
from ....visibility.target import Target, portrait_of
from ..answers import Direction, Pointing
from ..icons import draw_badge, draw_dial
from ..range_chart import PREDICTED
from .approach import LEAD, START_M, range_at_m
from .prediction import BoundedRange, PredictedRange
from .round import MAX_WRONG_TALLIES, WRONG_TALLY_PENALTY, HuntEncounter, HuntRound, points_text

TITLE = "The hunt"  # This replaces the window's usual title, which names the model and so would spoil a blind round.
KEYS = (
    Binding("Drag, arrows", "scan the sky"),
    Binding("{Z}", "zoom while held"),
    Binding("Click, Enter", "Tally! At the pointer, or at the crosshair"),
    Binding("Space", "look ahead"),
)
_CALL_S = 2.5
# Each answer to "which way does the bandit point?" has a key, an arrow, a name and an explanation.
_ANSWERS: dict[Pointing, tuple[PageKey, Direction, str, str]] = {
    "left": (PageKey.LEFT, "left", "Left", "crossing"),
    "hot": (PageKey.DOWN, "down", "Hot", "nose on"),
    "cold": (PageKey.UP, "up", "Cold", "tail on"),
    "right": (PageKey.RIGHT, "right", "Right", "crossing"),
}
_POINTING_TEXT: dict[Pointing, str] = {"hot": "hot", "cold": "cold", "left": "crossing left", "right": "crossing right"}
# Answers are ignored for this long, so that a double click or a key meant for the search is not taken as one.
_DEBOUNCE_S = 0.3
_TURN_S = 1.2


class EncounterPage(Page):
    """Base class for the pages of an encounter. It calls `pause` when the player presses the pause or help key."""

    window_title = TITLE

    def __init__(self, pause: Action) -> None:
        self._pause = pause

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and control_of(event) in (Command.PAUSE, Command.HELP):
            self._pause()
        else:
            super().handle(event)


class _BriefingCardPage(EncounterPage):
    """Base class for the pages that hide the sky, and show the radio call that says where to look, and the controls."""

    fills_window = True

    def __init__(self, played: HuntRound, encounter: HuntEncounter, pause: Action) -> None:
        super().__init__(pause)
        self._round = played
        self._approach = encounter.approach
        self._number = encounter.number

    def _paint_call(self, surface: pygame.Surface, prefix: str, with_keys: bool) -> None:
        text_px = self.text_px
        large_px = round(1.7 * text_px)
        row_px = line_height(text_px) + text_px // 3
        keys_px = (len(KEYS) + 2) * row_px if with_keys else 0
        free_px = self.content_bottom_px - line_height(text_px) - line_height(large_px) - keys_px
        radius_px = max(min((free_px - 3 * text_px) * 2 // 7, 7 * text_px), 1)
        surface.fill(NAVY)
        flow = Flow(surface, self.column(surface), text_px, centred=True)
        flow.skip((free_px - 3 * radius_px) // 2)
        flow.line(f"{prefix}{self._round.stage.name} · encounter {self._number} of {self._round.length}", MUTED)
        flow.line(self._approach.call, AMBER, size_px=large_px, bold=True, shorten=True)
        draw_dial(surface, flow.take(3 * radius_px).center, radius_px, self._approach.sector_deg)
        if not with_keys:
            return
        table = TableLayout((ColumnSpec(flow.rest.width // 2 - 5 * text_px, text_px * 2 // 3), ColumnSpec()), row_px)
        rows = table.rows(flow.take(table.height_px(len(KEYS))), len(KEYS))
        for binding, (_, (key_cell, description_cell)) in zip(KEYS, rows, strict=True):
            name = localise_key_names(binding.keys)
            draw_chip(surface, name, key_cell.cut_right(chip_width_px(name, text_px)).topleft, text_px)
            draw_label(surface, binding.description, description_cell, text_px, anchor="topleft")
        rule = (
            f"Farther scores more. A wrong tally costs {WRONG_TALLY_PENALTY}, and {MAX_WRONG_TALLIES} lose the bandit."
        )
        draw_label(surface, rule, flow.take(2 * row_px), text_px, MUTED, anchor="center", shorten=True)


class BriefingPage(_BriefingCardPage):
    """Tells the player where to look, before a search. A round's first briefing waits for a key, and the rest time out.

    The sky is then shown all at once, because a bandit that appeared alone would catch the eye.
    """

    def __init__(self, played: HuntRound, encounter: HuntEncounter, begin: Action, pause: Action, back: Action) -> None:
        super().__init__(played, encounter, pause)
        self._begin = begin
        self._back = back
        self._first = not played.answers
        self._remaining_s = _CALL_S

    def keys(self) -> dict[PageKey, Action]:
        return (
            {PageKey.ESCAPE: self._back, PageKey.ENTER: self._begin} if self._first else {PageKey.ESCAPE: self._pause}
        )

    def update(self, elapsed_s: float) -> bool:
        self._remaining_s -= min(elapsed_s, 0.1)
        if self._remaining_s <= 0 and not self._first:
            self._begin()
        return False

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        self._paint_call(surface, "", self._first)
        self.add_button(surface.get_rect(), PageKey.ENTER)
        self.draw_footer(
            surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "Begin"} if self._first else {PageKey.ESCAPE: "Pause"}
        )


class PausePage(_BriefingCardPage):
    """Repeats the briefing and the controls during a pause, and hides the sky so that the player cannot study it."""

    def __init__(self, played: HuntRound, encounter: HuntEncounter, end: Action) -> None:
        super().__init__(played, encounter, self._carry_on)
        self._end = end

    def _carry_on(self) -> None:
        self.stack.pop()

    def keys(self) -> dict[PageKey, Action]:
        return {PageKey.ENTER: self._carry_on, PageKey.ESCAPE: self._carry_on, PageKey.BACKSPACE: self._end}

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        self._paint_call(surface, "Paused · ", True)
        self.draw_footer(surface, {PageKey.ENTER: "Carry on", PageKey.BACKSPACE: "End the sortie"})


class _AfterSearchPage(EncounterPage):
    """Base class for the pages that follow a search. They ignore answers for a moment after they open."""

    def __init__(self, encounter: HuntEncounter, pause: Action) -> None:
        super().__init__(pause)
        self._encounter = encounter
        self._open_s = 0.0

    def update(self, elapsed_s: float) -> bool:
        self._open_s += elapsed_s
        return False

    def _debounced(self, keys: dict[PageKey, Action]) -> dict[PageKey, Action]:
        return {PageKey.ESCAPE: self._pause} | (keys if self._open_s >= _DEBOUNCE_S else {})

    def notice_area(self, surface: pygame.Surface) -> pygame.Rect:
        return surface.get_rect(height=surface.height // 4)

    def _draw_banner(self, surface: pygame.Surface, text: str, colour: Colour) -> None:
        large_px = round(1.7 * self.text_px)
        below_margin = Box(surface.get_rect(top=self.text_px))
        panel = below_margin.place(text_width(text, large_px, True) + 2 * large_px, 2 * large_px, "midtop")
        draw_panel(surface, panel, self.text_px // 2, 225)
        draw_label(surface, text, panel, large_px, colour, bold=True, anchor="center")


class TurnPage(_AfterSearchPage):
    """Hides the sky briefly once the player has found the bandit, while both aircraft turn to their new headings."""

    fills_window = True

    def __init__(self, encounter: HuntEncounter, on_turned: Action, pause: Action) -> None:
        super().__init__(encounter, pause)
        self._on_turned = on_turned

    def keys(self) -> dict[PageKey, Action]:
        return {PageKey.ESCAPE: self._pause}

    def update(self, elapsed_s: float) -> bool:
        super().update(elapsed_s)
        if self._open_s >= _TURN_S:
            self._on_turned()
        return False

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        surface.fill(NAVY)
        upper, lower = Box(surface.get_rect()).halves()
        tally = f"Tally at {fine_range_text(self._encounter.ended_m)}!"
        draw_label(surface, tally, upper, 2 * text_px, GREEN, bold=True, anchor="midbottom")
        lower.cut_top(text_px // 2)
        draw_label(surface, "You turn toward him, and he reacts.", lower, text_px, anchor="midtop")
        self.draw_footer(surface, {PageKey.ESCAPE: "Pause"})


class AspectPage(_AfterSearchPage):
    """Asks which way the bandit points. The bandit keeps closing, so a later answer earns fewer points."""

    def __init__(self, encounter: HuntEncounter, answer: Callable[[Pointing], None], pause: Action) -> None:
        super().__init__(encounter, pause)
        self._answer = answer

    def keys(self) -> dict[PageKey, Action]:
        return self._debounced({key: partial(self._answer, pointing) for pointing, (key, *_) in _ANSWERS.items()})

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        width_px = self.column(surface).width
        panel = Box(surface.get_rect()).cut_bottom(8 * text_px)
        surface.fill(NAVY, panel)
        question = "Which way is he pointing now? Sooner scores more, and a wrong answer nothing."
        question_cell = panel.cut_top(3 * text_px).place(width_px, 3 * text_px)
        draw_label(surface, question, question_cell, text_px, anchor="center", shorten=True)
        count = len(_ANSWERS)
        row = panel.place(count * min(width_px // count, 13 * text_px), 4 * text_px, "midtop")
        for cell, (key, arrow, name, explanation) in zip(row.columns(count), _ANSWERS.values(), strict=True):
            button = draw_card(surface, cell.inflate(-text_px // 2, 0), SLATE, text_px // 2)
            icon = button.place(4 * text_px, button.height, "midleft")
            draw_badge(surface, arrow, icon.center, 2 * text_px, AMBER, NAVY)
            button.cut_left(15 * text_px // 4)
            upper, lower = button.halves()
            draw_label(surface, name, upper, text_px, bold=True, anchor="bottomleft")
            draw_label(surface, explanation, lower, text_px, MUTED, anchor="topleft")
            self.add_button(cell, key)


class RevealPage(_AfterSearchPage):
    """Shows an encounter's points, and the player's range beside the predicted ranges.

    In a blind round, a close-up covers the bandit and the range predicted for the player is withheld, because either
    would identify the model.
    """

    def __init__(
        self,
        played: HuntRound,
        encounter: HuntEncounter,
        pose: Sightlines,
        prediction: Callable[[], PredictedRange | None],
        time_s: Callable[[], float],
        carry_on: Action,
        pause: Action,
    ) -> None:
        """`pose` sets how the bandit's close-up is drawn. `prediction` returns None until the prediction is ready."""
        super().__init__(encounter, pause)
        self._pose = pose
        self._round = played
        self._prediction = prediction
        self._time_s = time_s
        self._carry_on = carry_on
        self._portrait = pygame.Surface((0, 0))

    def keys(self) -> dict[PageKey, Action]:
        return self._debounced(dict.fromkeys((PageKey.ENTER, PageKey.SPACE), self._carry_on))

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        encounter = self._encounter
        played = self._round
        if encounter.all_found:
            self._draw_banner(surface, f"Tally at {fine_range_text(encounter.ended_m)}", GREEN)
        else:
            self._draw_banner(surface, f"No joy. Here he was at {range_text(range_at_m(self._time_s()))}", RED)
        self.add_button(surface.get_rect(), PageKey.ENTER)
        panel, area = self._panel_and_content(surface.get_rect())
        surface.fill(NAVY, panel)
        self.draw_footer(surface, {PageKey.ESCAPE: "Pause", PageKey.ENTER: "Results" if played.finished else "Next"})
        footer = Box(surface.get_rect()).cut_bottom(bar_px(text_px))
        progress = f"{encounter.number} of {played.length} · {points_text(played.points)}"
        draw_label(surface, progress, footer, text_px, MUTED, anchor="center")
        tile = surface.blit(self._portrait, area)
        if played.blind and encounter.all_found:
            cover = Box(surface.get_rect()).place(*tile.size)
            draw_card(surface, cover.inflate(text_px, text_px), NAVY, text_px // 2)
            surface.blit(self._portrait, cover)
        area.cut_left(tile.width, gap_px=text_px)
        title = area.cut_top(line_height(text_px), gap_px=text_px // 2)
        points = f"{encounter.points:+}".replace("-", "−")
        total = draw_label(surface, points, title, text_px, AMBER, bold=True, anchor="midright")
        title.cut_right(total.width, gap_px=text_px)
        draw_label(surface, self._points_explanation(), title, text_px, shorten=True)
        self._draw_range_bars(surface, area)

    def prepare(self, screen: Screen) -> None:
        """Render the close-up of the bandit, if the size that it needs has changed."""
        _, content = self._panel_and_content(pygame.Rect((0, 0), screen.size_px))
        side_px = max(content.height, 1)
        if self._portrait.width != side_px:
            scene = self._pose.scene
            airframe = scene.traffic.fleet.airframe(LEAD)
            target = Target(airframe, scene.traffic.axes[LEAD], eye_axes=self._pose.camera.axes, source=scene)
            self._portrait = as_surface(portrait_of(target, side_px))

    def _panel_and_content(self, window: pygame.Rect) -> tuple[Box, Box]:
        """Return the panel above the footer, and the part of that panel which holds the close-up and the text."""
        text_px = self.text_px
        page = Box(window)
        page.cut_bottom(bar_px(text_px))
        panel = page.cut_bottom(4 * line_height(text_px) + 2 * text_px)
        return panel, Box(self.column(window).clip(panel)).inflate(0, -text_px)

    def _points_explanation(self) -> str:
        """Return a line that explains the encounter's points."""
        encounter = self._encounter
        truth = _POINTING_TEXT[self._encounter.approach.pointing]
        parts = [f"Tally +{encounter.tally_points}"] if encounter.found_m else []
        if encounter.answer == encounter.approach.pointing:
            parts.append(f"{truth}, as you said, +{encounter.aspect_points}")
        elif encounter.answer:
            parts.append(f"he was {truth}, not {_POINTING_TEXT[encounter.answer]}")
        elif not encounter.search_over:
            parts.append("time ran out")
        if wrong := encounter.wrong_clicks:
            penalty = f"{wrong} wrong −{wrong * WRONG_TALLY_PENALTY}"
            parts.append(f"{penalty}, which lost him" if wrong >= MAX_WRONG_TALLIES else penalty)
        text = " · ".join(parts)
        return text[0].upper() + text[1:]

    def _draw_range_bars(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        text_px = self.text_px
        encounter = self._encounter
        predictions = self._prediction()
        found = encounter.all_found
        blind = self._round.blind

        def row(
            name: str, bounded: BoundedRange | None, fallback: str, colour: Colour
        ) -> tuple[str, float, str, Colour]:
            return name, bounded.range_m if bounded else 0, str(bounded or fallback), colour

        you = "You, zoomed" if found and encounter.zoomed else "You"
        predicted = predictions.you if predictions and not blind else None
        rows = [
            row(you, BoundedRange(encounter.ended_m) if found else None, "missed", AMBER),
            row("Predicted for you", predicted, "at the end" if blind else "…", PREDICTED.colour),
            row("For a real pilot", predictions.real if predictions else None, "…", GREEN),
        ]
        name_px = max(text_width(name, text_px) for name, *_ in rows)
        table = TableLayout((ColumnSpec(name_px, text_px), ColumnSpec(), ColumnSpec(7 * text_px)), line_height(text_px))
        farthest_m = max(START_M, *(range_m for _, range_m, _, _ in rows))
        for (name, range_m, label, colour), (_, cells) in zip(rows, table.rows(area, len(rows)), strict=True):
            name_cell, bar_cell, label_cell = cells
            draw_label(surface, name, name_cell, text_px, MUTED)
            track = bar_cell.place(max(bar_cell.width, 1), text_px // 2, "midleft")
            draw_card(surface, track, CARD, text_px // 4)
            if range_m:
                draw_card(surface, track.cut_left(round(track.width * range_m / farthest_m)), colour, text_px // 4)
            label_colour = colour if range_m else WHITE
            draw_label(surface, label, label_cell, text_px, label_colour, bold=bool(range_m), anchor="midright")
