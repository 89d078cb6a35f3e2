from random_player import play_at_random


def test_random_input_reaches_every_screen_and_raises_nothing():
    assert set(play_at_random(seed=1, inputs=1500)) == {"single", "panes", "map", "menu", "help", "drill"}
