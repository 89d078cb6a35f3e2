"""These tests check the name labels beside aircraft."""

import itertools

import numpy as np
from scenes import NM, rgb, still, write_level

from game.ui.hud.labels import label_text


def test_labels_of_a_four_ship_at_five_miles_overlap_nothing(play, tmp_path):
    text = '[camera]\naltitude = "3000 m"\nfov = 90\n' + still(north=5 * NM, more='count = 4\nname = "Viper"')
    rig = play(write_level(tmp_path, text), (1366, 768))
    rig.press("l")
    rects = [rect for _, rect in rig.frame.labels]
    assert len(rects) == 4
    assert not any(one.colliderect(other) for one, other in itertools.combinations(rects, 2))
    assert not any(rect.inflate(4, 4).collidepoint(rig.place_of(index)) for rect in rects for index in range(4))
    assert label_text(rig.projection, 0, None) == "Viper 1 · 5.0 nm · 2.4×"


def test_the_label_of_an_aircraft_lost_in_haze_is_dimmed_and_says_so(play, tmp_path):
    def label(visibility):
        text = f'[camera]\naltitude = "3000 m"\n[weather]\nvisibility = "{visibility}"\n' + still(north=5 * 1609.344)
        rig = play(write_level(tmp_path, text))
        rig.press("l")
        (hider,) = rig.frame.find_occluders(rig.projection, np.array([0]))
        return label_text(rig.projection, 0, hider), rgb(rig.window.surface.subsurface(rig.frame.labels[0][1])).std()

    (hidden, faint), (seen, bright) = label("3 mi"), label("30 mi")
    assert hidden == seen + " · lost in haze"
    assert faint < 0.7 * bright
