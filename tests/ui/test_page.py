"""These tests check the page toolkit, with a minimal page."""

import pygame

from game.optics.screen import Screen
from game.ui.keys.commands import PageKey
from game.ui.notice_board import Messages
from game.ui.page import Page, PageStack


class Counter(Page):
    fills_window = True

    def __init__(self, number=1):
        self.number = number

    def keys(self):
        return {
            PageKey.ENTER: lambda: self.stack.push(Counter(self.number + 1)),
            PageKey.SPACE: lambda: self.stack.replace(Counter(self.number * 10)),
            PageKey.ESCAPE: self.stack.pop,
        }

    def paint(self, surface, screen):
        self.add_button(surface.get_rect(), PageKey.SPACE)
        self.draw_footer(surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "On"})


def numbers_after(events):
    pages, surface, seen = PageStack(), pygame.Surface((640, 480)), []
    pages.push(Counter())
    for event in events:
        pages.draw(surface, Screen(640, 480), Messages())
        pages.top.handle(event)
        seen.append(pages.top and pages.top.number)
    return seen


def test_keys_go_on_instead_and_back():
    keys = pygame.K_RETURN, pygame.K_x, pygame.K_SPACE, pygame.K_ESCAPE, pygame.K_ESCAPE
    assert numbers_after(pygame.Event(pygame.KEYDOWN, key=key) for key in keys) == [2, 2, 20, 1, None]


def test_a_click_does_what_its_key_does_and_the_topmost_button_takes_it():
    on, middle, back = (610, 462), (320, 240), (30, 462)
    clicks = (pygame.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=at) for at in (on, middle, back, back))
    assert numbers_after(clicks) == [2, 20, 1, None]


def test_a_slider_receives_the_position_of_each_left_click_inside_it():
    page = Counter()
    PageStack().push(page)
    positions = []
    page.add_slider(pygame.Rect(100, 50, 200, 20), positions.append)
    for button, at_px in (1, (100, 50)), (1, (237, 69)), (1, (300, 60)), (3, (150, 60)):
        page.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, button=button, pos=at_px))
    page.handle(pygame.Event(pygame.MOUSEMOTION, pos=(150, 60)))
    assert positions == [(100, 50), (237, 69)]
