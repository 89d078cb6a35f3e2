from random_player import play_at_random


def test_random_input_reaches_every_mode_and_raises_nothing(monkeypatch):
    """Files load in timed slices, so a seed's path depends on the machine. It plays on until it has been everywhere."""
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    unseen = {
        "single",
        "panes",
        "map",
        "Menu",
        "Help",
        "HuntMode",
        "FightMode",
        "DebriefMode",
        "RoundPage",
        "AdvicePage",
    }
    for seed in range(12):
        if not (unseen := unseen - set(play_at_random(seed, inputs=2500).visits)):
            break
    assert not unseen
