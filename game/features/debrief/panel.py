"""This module draws the debrief's panel under the picture: playback controls, a summary and the timeline."""

import math
import re
from collections.abc import Callable, Hashable
from typing import NamedTuple

import pygame

from ...core.arrays import clamp
from ...core.formatting import clock_text
from ...core.units import current_unit_system, range_text
from ...optics.settings import size_and_distance_text
from ...ui.hud.frame_state import FrameState
from ...ui.hud.hit_map import HitMap, HudClick
from ...ui.keys.bindings import Binding, Hint, key_hint
from ...ui.keys.commands import Command
from ...ui.layout import Box, Flow, draw_card, draw_label
from ...ui.plotting import GRID, LegendEntry, SeriesStyle, draw_legend, legend_width_px
from ...ui.text import AMBER, MUTED, NAVY, RED, SLATE, WHITE, Colour, line_height, text_width, truncate_text
from ...ui.widgets import Button, Point, chip_width_px, draw_chip
from ...visibility.viewer import Viewer
from .attention import Attention
from .judging import SEEN, State
from .losses import Loss
from .overlay import ReplayOverlay
from .pair_visibility import PairVisibility
from .summary import cause_text, contact_text, delay_text, losses_text, state_text, weather_text
from .tacview.recorded_world import RecordedWorld
from .tacview.recording import Recording
from .timeline_plot import ATTENTION_COLOURS, STATE_COLOURS, TimelinePlot, TimeSpan
from .unknowns import UNKNOWN, UNPLACED, unknown_at
from .visibility_timeline import state_at

_USUAL_SPAN_S = 240.0
_MIN_SPAN_S = 10.0
LOSS_LEAD_IN_S = 3.0  # The sentences on a loss appear this long before it.
_LOSS_LEAD_OUT_S = 2.0  # They stay this long after sight is regained.
_MAX_LOSS_SHOWN_S = 20.0  # They go this long after the loss began, even if it has not ended.
# This is the width of the column that says whether each viewer sees the aircraft now. An em is the text's size.
_STATE_COLUMN_EM = 10
_EYES_LABEL = "Your eyes"
_LOSSES_LABEL = "Losses"
_NO_SUN_TEXT = "Daylight is assumed: set the hour in Enter, Weather."
_NO_COCKPIT_TEXT = "Your cockpit is unknown: see Enter, Aircraft sizes."
_SHOWN_SPAN: Colour = (86, 108, 140)


class _Layout(NamedTuple):
    """Holds the rectangles of the panel's parts, from left to right and then downwards."""

    play: Box
    clock: Box
    pair: Box
    pair_label: str
    seek_bar: Box
    eyes: Box  # This has no width if the recording has no head direction.
    losses: Box
    zoom_out: Box
    zoom_in: Box
    missing: Box  # This has no height if nothing is missing.
    summary: Box
    timeline: TimelinePlot


class PanelActions(NamedTuple):
    """Holds the callbacks for clicks in the panel that are not a `Command`."""

    seek: Callable[[float], None]
    list_losses: Callable[[], None]


class DebriefOverlay(ReplayOverlay):
    """Draws the debrief's panel under the picture, and handles the mouse in it.

    The seek bar covers the whole recording. The timeline under it covers only the period `span`.
    """

    title = "Debrief"
    keys = (
        Binding("Enter", "cockpit, weather, losses, encounters"),
        Binding("Click, drag", "scrub the timeline"),
        Binding("{J} {K}", "skip 5 s back, forward"),
        Binding("{F}", "your own eyes, or follow him"),
        Binding("{R}", "this encounter again"),
    )

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self.attention: Attention | None = None  # This is provisional until the player's strip is finished.
        self.marks_s: list[float] = []  # These times are marked on the seek bar.
        self.paused = False
        self.recording_span = self.span = TimeSpan(0, recording.duration_s)
        self._pair_text = ""
        self._weather = ""
        self._missing = ""  # This says what the recording leaves to the player, and has a line of its own.
        # This maps a panel's size to its cached background image, and to the values that the image was drawn from.
        self._backgrounds: dict[tuple[int, int], tuple[Hashable, pygame.Surface]] = {}

    def show_interval(self, from_s: float, to_s: float, gone_s: float) -> None:
        """Scroll and zoom the timeline so that it covers `from_s` to `to_s`, with some time to spare.

        `gone_s` is when either aircraft leaves the recording. If that is soon, less spare time is shown.
        """
        length_s = max(_USUAL_SPAN_S / 2, min(_USUAL_SPAN_S, 1.2 * (gone_s - from_s)), 1.5 * (to_s - from_s))
        self._set_span(from_s - length_s / 20, length_s)

    def follow(self, world: RecordedWorld, time_s: float, own: int, other: int | None) -> None:
        """Set the playback time, the pilot's aircraft and the one looked for. Scroll the timeline to show that time."""
        names = world.fleet.names
        looking = "Looking" if names[own] == "You" else f"{names[own]} looking"
        self._pair_text = names[own] if other is None else f"{looking} for {names[other]}"
        self.time_s = time_s
        self._weather = weather_text(self.recording, world, time_s)
        missing = [_NO_SUN_TEXT] if world.assumes_daylight else []
        if not self.recording.knows_cockpit(own):
            missing.append(_NO_COCKPIT_TEXT)
        self._missing = " ".join(missing)
        self.unknown = None if other is None else unknown_at(self.recording, world, own, other, time_s)
        if not self.span.contains(time_s):
            self._set_span(time_s - self.span.length_s * (0.1 if time_s > self.span.end_s else 0.9), self.span.length_s)

    def zoom(self, factor: float) -> None:
        """Multiply the timeline's length by a factor, keeping the current time at the same position."""
        length_s = max(self.span.length_s * factor, _MIN_SPAN_S)
        self._set_span(self.time_s - (self.time_s - self.span.start_s) * length_s / self.span.length_s, length_s)

    def _set_span(self, start_s: float, length_s: float) -> None:
        start_s = max(min(start_s, self.recording_span.end_s - length_s), 0)
        self.span = TimeSpan(start_s, min(start_s + length_s + 1e-9, self.recording_span.end_s))

    def hints(self) -> tuple[Hint, ...]:
        return (
            key_hint(Command.MAIN_ACTION, "debrief menu"),
            *([key_hint(Command.FOLLOW, "follow him" if self.own_eyes else "your eyes")] if self.gaze else []),
            key_hint(Command.PAUSE, "play" if self.paused else "pause"),
            key_hint(Command.SKIP_FORWARD, "skip"),
            key_hint(Command.SPEED_UP_TIME, "step" if self.paused else "speed"),
        )

    def strip_height_px(self, window_px: tuple[int, int], size_px: int) -> int:
        text_px = _small_px(size_px)
        if self.contact is None:
            return _controls_px(size_px) + line_height(text_px) + text_px // 4
        plot_lines = clamp(window_px[1] // line_height(text_px) // 14, 2, 4)
        lines = 2 + bool(self._missing) + plot_lines + len(self.viewers) + (self.gaze is not None) + 1
        return min(_controls_px(size_px) + lines * line_height(text_px) + text_px // 2, window_px[1] // 2)

    def start_drag(self, hit_map: HitMap, at_px: Point, actions: PanelActions) -> Callable[[Point], None] | None:
        """Handle a mouse press, and return a callback that receives the pointer's position during the drag.

        Return None to ignore a press that is outside the panel, or on a button that gives a command.
        """
        strips = (each for each in hit_map.panels if each.size in self._backgrounds)
        strip = next((each for each in strips if each.collidepoint(at_px)), None)
        if strip is None or any(each.rect.collidepoint(at_px) for each in hit_map.buttons):
            return None
        layout = self._lay_out(strip, hit_map.text_size_px)
        for button, factor in (layout.zoom_in, 0.5), (layout.zoom_out, 2):
            if button.collidepoint(at_px):
                self.zoom(factor)
        if layout.losses.collidepoint(at_px):
            actions.list_losses()
            return lambda _: None
        for rect, span in (layout.seek_bar, self.recording_span), (layout.timeline.grid, self.span):
            if rect.inflate(hit_map.text_size_px, hit_map.text_size_px).collidepoint(at_px):
                return lambda to_px: actions.seek(span.time_at_s(to_px[0], rect))
        return lambda _: None

    def draw(self, surface: pygame.Surface, state: FrameState, hit_map: HitMap, strip: pygame.Rect) -> None:
        if not strip:
            return
        size_px = hit_map.text_size_px
        layout = self._lay_out(strip, size_px)
        surface.blit(self._background(strip.size, size_px), strip)
        clock = f"{clock_text(self.time_s)}.{int(self.time_s % 1 * 10 + 1e-6) % 10}"
        draw_label(surface, clock, layout.clock, size_px)
        handle_px = self.recording_span.x_px(self.time_s, layout.seek_bar), layout.seek_bar.centery
        pygame.draw.circle(surface, AMBER, handle_px, size_px // 3 + 1)
        if self.contact:
            grid = layout.timeline.grid
            surface.fill(AMBER, (self.span.x_px(self.time_s, grid) - 1, grid.top, 2, grid.height))
            self._draw_states(surface, state, self.contact, layout.timeline, _small_px(size_px))
        hit_map.buttons += [
            Button(layout.play, HudClick(Command.PAUSE)),
            Button(layout.eyes, HudClick(Command.FOLLOW)),
            Button(layout.pair, HudClick(Command.MAIN_ACTION)),
        ]

    def _lay_out(self, strip: pygame.Rect, size_px: int) -> _Layout:
        text_px = _small_px(size_px)
        gap_px = size_px // 2
        inner = Box(strip).inflate(-2 * gap_px, 0)
        pair_label = truncate_text(self._pair_text, size_px, inner.width * 3 // 10, True)
        # Room for the clock is measured with every digit as 0, because the digit 1 is narrower.
        widest_clock = re.sub(r"\d", "0", f"{clock_text(self.recording_span.end_s)}.0")
        zoom_px = chip_width_px("+", size_px) + gap_px

        controls = inner.cut_top(_controls_px(size_px)).move(0, gap_px // 2 + 1).cut_top(line_height(size_px) + 1)
        play = controls.cut_left(2 * size_px, gap_px)
        clock = controls.cut_left(text_width(widest_clock, size_px), gap_px)
        pair = controls.cut_left(chip_width_px(pair_label, size_px), size_px)
        zoom_in = controls.cut_right(zoom_px, 2)
        zoom_out = controls.cut_right(zoom_px, gap_px)
        losses = controls.cut_right(chip_width_px(_LOSSES_LABEL, size_px), gap_px)
        eyes = controls.cut_right(
            chip_width_px(_EYES_LABEL, size_px) if self.gaze else 0, size_px if self.gaze else gap_px
        )
        seek_bar = controls.place(max(controls.width, 1), gap_px, "midleft")

        missing = inner.cut_top(line_height(text_px) if self._missing else 0)
        summary = inner.cut_top(2 * line_height(text_px), text_px // 3)
        inner.cut_right(_STATE_COLUMN_EM * text_px)
        timeline = TimelinePlot(inner, self.viewers, self.span, text_px, with_view=self.gaze is not None)
        return _Layout(
            play, clock, pair, pair_label, seek_bar, eyes, losses, zoom_out, zoom_in, missing, summary, timeline
        )

    def _background(self, area_px: tuple[int, int], size_px: int) -> pygame.Surface:
        """Return a cached image of everything in the panel that stays still while the recording plays."""
        contact = self.contact
        done = contact and _percent_done(contact, self.viewers)
        shown = self.span, self._pair_text, self._weather, self._missing, self.paused, current_unit_system(), size_px
        key = contact, tuple(self.viewers), self.you, self.attention, self._loss_now(), self.own_eyes, done, shown
        if area_px not in self._backgrounds or self._backgrounds[area_px][0] != key:
            image = pygame.Surface(area_px)
            self._draw_background(image, self._lay_out(image.get_rect(), size_px), size_px)
            self._backgrounds = dict(list(self._backgrounds.items())[-5:]) | {area_px: (key, image)}
        return self._backgrounds[area_px][1]

    def _draw_background(self, surface: pygame.Surface, layout: _Layout, size_px: int) -> None:
        surface.fill(NAVY)
        for button, label in (layout.play, ""), (layout.zoom_out, "−"), (layout.zoom_in, "+"):
            draw_card(surface, button, SLATE, size_px // 3)
            draw_label(surface, label, button, size_px, bold=True, anchor="center")
        _draw_play_icon(surface, layout.play.center, size_px * 3 // 8, self.paused)
        draw_chip(surface, layout.pair_label, layout.pair.topleft, size_px)
        draw_chip(surface, _LOSSES_LABEL, layout.losses.topleft, size_px)
        if self.gaze:
            colours = (AMBER, NAVY) if self.own_eyes else (SLATE, WHITE)
            draw_chip(surface, _EYES_LABEL, layout.eyes.topleft, size_px, *colours)
        self._draw_seek_bar(surface, layout.seek_bar)
        text_px = _small_px(size_px)
        if self.contact:
            draw_label(surface, self._missing, layout.missing, text_px, AMBER, shorten=True)
            self._draw_summary(surface, self.contact, layout.summary, text_px)
            layout.timeline.draw(surface, self.contact, self.attention)
        else:
            Flow(surface, layout.summary, text_px).line("No other aircraft was there at the same time.", MUTED)

    def _draw_seek_bar(self, surface: pygame.Surface, bar: Box) -> None:
        surface.fill(GRID, bar)
        left_px, right_px = (self.recording_span.x_px(each, bar) for each in self.span)
        surface.fill(_SHOWN_SPAN, (left_px, bar.top, right_px - left_px + 1, bar.height))
        for time_s in self.marks_s:
            surface.fill(RED, (self.recording_span.x_px(time_s, bar) - 1, bar.top - 2, 2, bar.height + 4))

    def _draw_summary(self, surface: pygame.Surface, contact: PairVisibility, area: Box, text_px: int) -> None:
        """Draw the sentences on a loss that is playing, or else a summary, the assumptions and the legend."""
        if loss := self._loss_now():
            Flow(surface, area, text_px).paragraph(loss.text, AMBER, max_lines=2)
            return
        upper, lower = area.halves()
        summary = _fitted_text(self._summary_sentences(contact), text_px, area.width)
        draw_label(surface, summary, upper, text_px, shorten=True)
        assumed = _fitted_text(self._assumptions(), text_px, area.width)
        lower.cut_left(draw_label(surface, assumed, lower, text_px, MUTED, shorten=True).width, gap_px=2 * text_px)
        timelines = filter(None, map(contact.readable_timeline, self.viewers))
        states = {each.state for timeline in timelines for each in timeline.intervals if each.state not in UNKNOWN}
        _draw_state_legend(surface, lower, states, text_px)

    def _summary_sentences(self, contact: PairVisibility) -> list[str]:
        """Return the sentences that sum up when one other aircraft could be seen, the most important first."""
        if (percent := _percent_done(contact, self.viewers)) < 100 or self.you is None:
            return [f"Working out what could be seen: {percent}%"]
        if contact.not_judged == "unknown type":
            return ["His size is unknown, so there are no ranges.", "Give it under Enter, Aircraft sizes."]
        sentences = [self.attention.text] if self.attention and self.attention.text else []
        sentences += re.split(r"(?<=\.) (?=[A-Z])", contact_text(contact, self.viewers))
        if (yours := contact.timelines[self.you]).first_sighting:
            causes = ("Delayed by", delay_text(yours)), ("Then lost to", losses_text(yours))
            sentences += [f"{lead} {why}." for lead, why in causes if why]
        return sentences

    def _assumptions(self) -> list[str]:
        """Return sentences on what the visibility timelines assume, the most important first."""
        screen = self.viewers[-1].screen
        if self.gaze is None:
            sentences = [f"Assumes that you looked the right way, with {self._weather}."]
        elif self.gaze.has_field_of_view:
            sentences = [f"Assumes {self._weather}."]
        else:
            sentences = [f"Assumes a {screen.fov_text} field of view, {self._weather}."]
        if self.judged_screen:
            sentences.insert(0, f"Judged on your {screen.size_text} screen, not in this window.")
        fleet = self.recording.fleet
        if self.contact and fleet.stand_in[own := self.contact.pair.own] and self.recording.knows_cockpit(own):
            sentences.append(f"The cockpit is the {fleet.airframe(own).name}’s.")
        if screen.monitor.assumed:
            sentences.append(f"The screen is taken to be {size_and_distance_text(screen.monitor)}.")
        return sentences

    def _loss_now(self) -> Loss | None:
        """Return the loss of sight that is playing or is about to, or None."""
        losses = self.attention.losses if self.attention else []
        begun = [each for each in losses if each.from_s - LOSS_LEAD_IN_S - 1e-6 <= self.time_s]
        if not begun:
            return None
        shown_until_s = min((begun[-1].back_s or math.inf) + _LOSS_LEAD_OUT_S, begun[-1].from_s + _MAX_LOSS_SHOWN_S)
        return begun[-1] if self.time_s < shown_until_s else None

    def _draw_states(
        self, surface: pygame.Surface, state: FrameState, contact: PairVisibility, timeline: TimelinePlot, text_px: int
    ) -> None:
        """Draw the current range, and whether each viewer now sees the aircraft or why not, right of the timeline."""

        def draw_beside(row: pygame.Rect, text: str, colour: Colour, bold: bool = False) -> None:
            draw_label(surface, text, row.move_to(left=row.right + text_px // 2), text_px, colour, bold=bold)

        if not contact.pair.start_s <= self.time_s <= contact.pair.end_s:
            draw_beside(timeline.plot, "not there yet" if self.time_s < contact.pair.start_s else "gone", MUTED)
            return
        own_m, other_m = state.sightlines.scene.traffic.position_m[[contact.pair.own, contact.pair.other]]
        if self.unknown not in UNPLACED:
            draw_beside(timeline.plot, range_text(math.dist(own_m, other_m)), WHITE, bold=True)
        if timeline.view_row and self.attention:
            attention = state_at(self.attention.intervals, self.time_s)
            colour = ATTENTION_COLOURS[attention] if attention in ("in view", "looked away") else MUTED
            draw_beside(timeline.view_row, state_text(attention), colour)
        for viewer, row in zip(self.viewers, timeline.rows, strict=True):
            if visibility := contact.readable_timeline(viewer):
                current = state_at(visibility.intervals, self.time_s)
                draw_beside(row, state_text(current), STATE_COLOURS[current] if current in SEEN else MUTED)


def _percent_done(contact: PairVisibility, viewers: list[Viewer]) -> int:
    """Return the analysis's progress. It is rounded down, so that finishing changes it and redraws the panel."""
    return int(100 * contact.share_done(viewers))


def _fitted_text(sentences: list[str], text_px: int, width_px: int) -> str:
    """Join the first sentence and as many of the next as fit in a width."""
    candidates = (" ".join(sentences[:count]) for count in range(len(sentences), 1, -1))
    return next((text for text in candidates if text_width(text, text_px) <= width_px), sentences[0])


def _small_px(size_px: int) -> int:
    return max(size_px * 7 // 8, 11)


def _controls_px(size_px: int) -> int:
    """Return the height of the row of playback controls, with its padding."""
    return line_height(size_px) + size_px * 2 // 3


def _draw_state_legend(surface: pygame.Surface, area: Box, states: set[State], text_px: int) -> None:
    """Draw a key to the timeline's colours for these visibility states at the right of the area, if it fits."""
    entries = [
        LegendEntry(cause_text(state), SeriesStyle(colour), "square")
        for state, colour in STATE_COLOURS.items()
        if state in states
    ]
    if (width_px := legend_width_px(entries, text_px)) <= area.width:
        draw_legend(surface, entries, area.cut_right(width_px).midleft, text_px)


def _draw_play_icon(surface: pygame.Surface, centre_px: Point, radius_px: int, paused: bool) -> None:
    """Draw a triangle while paused, and two bars while playing."""
    x_px, y_px = centre_px
    if paused:
        back_px = x_px - radius_px * 2 // 3
        pygame.draw.polygon(
            surface, WHITE, [(back_px, y_px - radius_px), (x_px + radius_px, y_px), (back_px, y_px + radius_px)]
        )
    else:
        for left_px in x_px - radius_px, x_px + radius_px // 3:
            surface.fill(WHITE, (left_px, y_px - radius_px, radius_px * 3 // 4, 2 * radius_px + 1))
