"""What the debrief lays under the picture: the pair, the summary, the timeline, and a bar for the whole recording."""

import math
import re
from collections.abc import Callable, Hashable
from typing import NamedTuple

import pygame

from ...core.formatting import clock_text
from ...core.units import current_unit_system, range_text
from ...optics.settings import size_and_distance_text
from ...ui.hud.frame_state import FrameState
from ...ui.hud.hit_map import HitMap, HudClick
from ...ui.hud.overlay import Overlay
from ...ui.keys.bindings import Binding, Hint, key_hint
from ...ui.keys.commands import Command
from ...ui.plotting import GRID
from ...ui.text import AMBER, MUTED, NAVY, RED, SLATE, WHITE, fit, line_height, width_of, write
from ...ui.widgets import Button, Point, chip, chip_width
from ...visibility.viewer import Viewer
from ...world.world import World
from .contact import Contact
from .strip import SEEN, State
from .summary import cause_text, delay_text, losses_text, sightings_text, state_text, weather_text
from .timeline import COLOURS, Span, Timeline

_USUAL_SPAN_S = 240.0
_LEAST_SPAN_S = 10.0
_STATES = 10  # text sizes, for the column that says how things stand now


class DebriefOverlay(Overlay):
    title = "Debrief"
    keys = (
        Binding("Enter", "encounters, the pair, weather"),
        Binding("Click, drag", "scrub the timeline"),
        Binding("{J} {K}", "back, on 5 s"),
        Binding("{R}", "this encounter again"),
    )

    def __init__(self, duration_s: float) -> None:
        self.contact: Contact | None = None
        self.viewers: list[Viewer] = []
        self.marks_s: list[float] = []  # on the bar
        self.whole = self.span = Span(0, duration_s)
        self._time_s = 0.0
        self._pair = ""
        self._weather = ""
        self._paused = False
        self._faces: dict[tuple[int, int], tuple[Hashable, pygame.Surface]] = {}  # by size, for each window

    def show(self, from_s: float, to_s: float, gone_s: float) -> None:
        """Some time round a part of the recording, and less if one of the pair is soon gone."""
        length_s = max(_USUAL_SPAN_S / 2, min(_USUAL_SPAN_S, 1.2 * (gone_s - from_s)), 1.5 * (to_s - from_s))
        self._place(from_s - length_s / 20, length_s)

    def follow(self, world: World, time_s: float, own: int, other: int | None) -> None:
        names = world.fleet.names
        self._pair = names[own] if other is None else f"{names[own]} looking for {names[other]}"
        self._time_s = time_s
        self._weather = weather_text(world, time_s)
        if not self.span.holds(time_s):
            self._place(time_s - self.span.length_s * (0.1 if time_s > self.span.end_s else 0.9), self.span.length_s)

    def zoom(self, factor: float) -> None:
        length_s = max(self.span.length_s * factor, _LEAST_SPAN_S)
        self._place(self._time_s - (self._time_s - self.span.start_s) * length_s / self.span.length_s, length_s)

    def _place(self, start_s: float, length_s: float) -> None:
        start_s = max(min(start_s, self.whole.end_s - length_s), 0)
        self.span = Span(start_s, min(start_s + length_s + 1e-9, self.whole.end_s))

    def hints(self) -> tuple[Hint, ...]:
        return (
            key_hint(Command.ACT, "encounters"),
            key_hint(Command.PAUSE, "play" if self._paused else "pause"),
            key_hint(Command.LATER, "skip"),
            key_hint(Command.QUICKER, "step" if self._paused else "speed"),
        )

    def strip_px(self, window_px: tuple[int, int], size_px: int) -> int:
        text_px = _small_px(size_px)
        if self.contact is None:
            return _head_px(size_px) + line_height(text_px) + text_px // 4
        plot_lines = min(max(window_px[1] // line_height(text_px) // 14, 2), 4)
        lines = 2 + plot_lines + len(self.viewers) + 1
        return min(_head_px(size_px) + lines * line_height(text_px) + text_px // 2, window_px[1] // 2)

    def grab(self, frame: HitMap, at_px: Point, seek: Callable[[float], None]) -> Callable[[Point], None] | None:
        """A press in the panel, but for one on a button that gives a command."""
        strip = next((each for each in frame.panels if each.size in self._faces and each.collidepoint(at_px)), None)
        if strip is None or any(each.rect.collidepoint(at_px) for each in frame.buttons):
            return None
        parts = self._parts(strip, frame.size_px)
        for button, factor in (parts.closer, 0.5), (parts.wider, 2):
            if button.collidepoint(at_px):
                self.zoom(factor)
        for across, span in (parts.bar, self.whole), (parts.timeline.grid, self.span):
            if across.inflate(frame.size_px, frame.size_px).collidepoint(at_px):
                return lambda to_px: seek(span.time_at_s(to_px[0], across))
        return lambda _: None

    def draw(self, surface: pygame.Surface, moment: FrameState, frame: HitMap, strip: pygame.Rect) -> None:
        self._paused = moment.paused
        if not strip:
            return
        size_px = frame.size_px
        parts = self._parts(strip, frame.size_px)
        surface.blit(self._face(strip.size, size_px), strip)
        clock = f"{clock_text(self._time_s)}.{int(self._time_s % 1 * 10 + 1e-6) % 10}"
        write(surface, clock, (parts.play.right + size_px // 2, parts.play.centery), size_px, anchor="midleft")
        x_px = self.whole.x_px(self._time_s, parts.bar)
        pygame.draw.circle(surface, AMBER, (x_px, parts.bar.centery), size_px // 3 + 1)
        if self.contact:
            grid = parts.timeline.grid
            surface.fill(AMBER, (self.span.x_px(self._time_s, grid) - 1, grid.top, 2, grid.height))
        self._draw_states(surface, moment, parts.timeline, _small_px(size_px))
        frame.buttons += [Button(parts.play, HudClick(Command.PAUSE)), Button(parts.pair, HudClick(Command.ACT))]

    def _parts(self, strip: pygame.Rect, size_px: int) -> "_Parts":
        text_px = _small_px(size_px)
        gap_px = size_px // 2
        inner = strip.inflate(-2 * gap_px, 0)
        play = pygame.Rect(inner.left, inner.top + gap_px // 2 + 1, 2 * size_px, line_height(size_px) + 1)
        widest = re.sub(r"\d", "0", f"{clock_text(self.whole.end_s)}.0")  # 1 is narrow
        clock_px = width_of(widest, size_px) + 2 * gap_px
        name = fit(self._pair, size_px, inner.width * 2 // 5, True)
        pair = play.move_to(width=chip_width(name, size_px)).move_to(left=play.right + clock_px)
        closer = play.move_to(width=chip_width("+", size_px) + gap_px).move_to(right=inner.right)
        wider = closer.move(-closer.width - 2, 0)
        bar = pygame.Rect(pair.right + size_px, 0, max(wider.left - pair.right - 2 * size_px, 1), gap_px)
        words = pygame.Rect(inner.left, strip.top + _head_px(size_px), inner.width, 2 * line_height(text_px))
        area = pygame.Rect(inner.left, words.bottom + text_px // 3, inner.width - _STATES * text_px, 0)
        area.height = strip.bottom - area.top
        timeline = Timeline(area, self.viewers, self.span, text_px)
        return _Parts(play, pair, name, bar.move_to(centery=play.centery), wider, closer, words, timeline)

    def _face(self, area_px: tuple[int, int], size_px: int) -> pygame.Surface:
        """All that stays as it is while time runs."""
        contact = self.contact
        done = contact and _percent_done(contact, self.viewers)
        shown = self.span, self._pair, self._weather, self._paused, current_unit_system(), size_px
        key = contact, tuple(self.viewers), done, shown
        if area_px not in self._faces or self._faces[area_px][0] != key:
            face = pygame.Surface(area_px)
            self._paint(face, self._parts(face.get_rect(), size_px), size_px)
            self._faces = dict(list(self._faces.items())[-5:]) | {area_px: (key, face)}
        return self._faces[area_px][1]

    def _paint(self, face: pygame.Surface, parts: "_Parts", size_px: int) -> None:
        face.fill(NAVY)
        for button, label in (parts.play, ""), (parts.wider, "−"), (parts.closer, "+"):
            pygame.draw.rect(face, SLATE, button, border_radius=size_px // 3)
            write(face, label, button.center, size_px, bold=True, anchor="center")
        _draw_play(face, parts.play.center, size_px * 3 // 8, self._paused)
        chip(face, parts.pair_name, parts.pair.topleft, size_px)
        bar = parts.bar
        face.fill(GRID, bar)
        left_px, right_px = (self.whole.x_px(each, bar) for each in self.span)
        face.fill((86, 108, 140), (left_px, bar.top, right_px - left_px + 1, bar.height))
        for time_s in self.marks_s:
            face.fill(RED, (self.whole.x_px(time_s, bar) - 1, bar.top - 2, 2, bar.height + 4))
        if self.contact:
            self._write_summary(face, self.contact, parts.words, _small_px(size_px))
            parts.timeline.draw(face, self.contact)
        else:
            write(
                face, "Nobody to look for was there at the same time.", parts.words.topleft, _small_px(size_px), MUTED
            )

    def _write_summary(self, face: pygame.Surface, contact: Contact, area: pygame.Rect, text_px: int) -> None:
        def longer(text: str, more: str) -> str:
            return more if width_of(more, text_px) <= area.width else text

        if (percent := _percent_done(contact, self.viewers)) < 100:
            summary = f"Working out what could be seen: {percent}%"
        else:
            real, *yours = (contact.strips[viewer] for viewer in self.viewers)
            summary = sightings_text(real, yours)
            for lead, why in ("Delayed by", delay_text(yours[-1])), ("Then lost to", losses_text(yours[-1])):
                if why and yours[-1].sighting:
                    summary = longer(summary, f"{summary} {lead} {why}.")
        assumed = f"Assumes that you looked the right way, with {self._weather}."
        if (monitor := self.viewers[-1].screen.monitor).assumed:
            assumed = longer(assumed, f"{assumed[:-1]}, on a screen of {size_and_distance_text(monitor)}.")
        for row, (words, colour) in enumerate([(summary, WHITE), (assumed, MUTED)]):
            at_px = area.left, area.top + row * line_height(text_px)
            last = write(face, fit(words, text_px, area.width), at_px, text_px, colour)
        strips = (contact.strips[viewer] for viewer in self.viewers if viewer in contact.strips)
        states = {each.state for strip in strips if strip.looks or strip.done for each in strip.stretches}
        _draw_key(face, area.clip(area.move_to(left=last.right + 2 * text_px, top=last.top)), states, text_px)

    def _draw_states(self, surface: pygame.Surface, moment: FrameState, timeline: Timeline, text_px: int) -> None:
        contact = self.contact
        left_px = timeline.grid.right + text_px // 2
        if contact is None:
            return
        if not contact.pair.start_s <= self._time_s <= contact.pair.end_s:
            absent = "not there yet" if self._time_s < contact.pair.start_s else "gone"
            write(surface, absent, (left_px, timeline.plot.centery), text_px, MUTED, anchor="midleft")
            return
        own_m, other_m = moment.sightlines.scene.traffic.position_m[[contact.pair.own, contact.pair.other]]
        apart = range_text(math.dist(own_m, other_m))
        write(surface, apart, (left_px, timeline.plot.centery), text_px, bold=True, anchor="midleft")
        for viewer, row in zip(self.viewers, timeline.rows, strict=True):
            if (strip := contact.strips.get(viewer)) and (strip.looks or strip.done):
                state = strip.state_at(self._time_s)
                colour = COLOURS[state] if state in SEEN else MUTED
                write(surface, state_text(state), (left_px, row.centery), text_px, colour, anchor="midleft")


class _Parts(NamedTuple):
    play: pygame.Rect
    pair: pygame.Rect
    pair_name: str
    bar: pygame.Rect
    wider: pygame.Rect
    closer: pygame.Rect
    words: pygame.Rect
    timeline: Timeline


def _percent_done(contact: Contact, viewers: list[Viewer]) -> int:
    """Rounded down, so that the last of the work repaints the panel."""
    return int(100 * contact.share_done(viewers))


def _small_px(size_px: int) -> int:
    return max(size_px * 7 // 8, 11)


def _head_px(size_px: int) -> int:
    return line_height(size_px) + size_px * 2 // 3


def _draw_key(surface: pygame.Surface, room: pygame.Rect, states: set[State], text_px: int) -> None:
    """Draw the colour key for these states, if it fits. The column of states says the same, a moment at a time."""
    colours = {state: colour for state, colour in COLOURS.items() if state in states}
    widths_px = [width_of(cause_text(state), text_px) + 2 * text_px for state in colours]
    if (left_px := room.right - sum(widths_px) + text_px) >= room.left:
        for (state, colour), width_px in zip(colours.items(), widths_px, strict=True):
            surface.fill(colour, (left_px, room.centery - text_px // 3, text_px * 3 // 4, text_px * 3 // 4))
            write(surface, cause_text(state), (left_px + text_px, room.centery), text_px, MUTED, anchor="midleft")
            left_px += width_px


def _draw_play(surface: pygame.Surface, middle_px: Point, reach_px: int, paused: bool) -> None:
    x_px, y_px = middle_px
    if paused:
        back_px = x_px - reach_px * 2 // 3
        pygame.draw.polygon(
            surface, WHITE, [(back_px, y_px - reach_px), (x_px + reach_px, y_px), (back_px, y_px + reach_px)]
        )
    else:
        for left_px in x_px - reach_px, x_px + reach_px // 3:
            surface.fill(WHITE, (left_px, y_px - reach_px, reach_px * 3 // 4, 2 * reach_px + 1))
