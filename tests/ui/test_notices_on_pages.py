"""A warning shares the smallest window with a menu or the help."""

import pytest

from game.ui import layout, menu, text


@pytest.mark.parametrize("keys", [["F1"], ["ESCAPE"], ["ESCAPE", "RETURN", "DOWN", "DOWN"]])
def test_a_warning_of_two_lines_hides_none_of_their_words(play, monkeypatch, keys):
    rig, rects = play(size=(640, 480)), []

    def write(*args, **options):
        rects.append(text.write(*args, **options))
        return rects[-1]

    rig.press(*keys)
    rig.game.notices.warn("A setting has a mistake. " * 6)
    for module in (layout, menu):
        monkeypatch.setattr(module, "write", write)
    rig.window.draw(rig.game.frame_state(rig.game.sightlines()))
    board_px = 2 * 16 + 12  # two lines of 12 px text, and their margins
    assert 0 <= min(rect.top for rect in rects) < max(rect.bottom for rect in rects) <= 480 - board_px
