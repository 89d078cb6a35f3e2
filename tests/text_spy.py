"""This module lets a test read back the text that the game draws."""

import sys

from game.ui.text import WHITE, draw_text


def spy_on_text(monkeypatch, on_text):
    """Call `on_text(string, surface, rect, colour)` for each string that any module loaded so far draws."""

    def spy(surface, string, at_px, size_px, colour=WHITE, *args, **options):
        rect = draw_text(surface, string, at_px, size_px, colour, *args, **options)
        on_text(string, surface, rect, colour)
        return rect

    for name, module in list(sys.modules.items()):
        if name.startswith("game.") and name != "game.ui.text" and getattr(module, "draw_text", None) is draw_text:
            monkeypatch.setattr(module, "draw_text", spy)
