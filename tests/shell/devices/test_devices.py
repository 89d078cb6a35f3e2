"""These tests check joysticks and head tracking, with SDL's virtual joysticks and a real socket."""

import json
import math
import random
import socket
import struct

import numpy as np
import pygame
import pytest
from places import DATA
from virtual_stick import FLIGHT_STICK, GAMEPAD, VirtualStick

from game.shell.mode import Mode

STORED = DATA / "format-1" / "controls.json"


class Flown(Mode):
    piloted = True

    def step(self, time_s, stick):
        self.stick = stick


def plugged(rig, kind, resting=()):
    return VirtualStick(kind, lambda: rig.loop.frame(0, pygame.event.get()), resting)


@pytest.fixture
def flying(play, monkeypatch):
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")  # A window with no display never has the focus.
    rig = play("merge", (320, 240))
    rig.game.modes.switch(Flown())
    rig.run(0)
    return rig


def stick(rig, seconds=0.05):
    rig.run(seconds)
    return rig.game.mode.stick


def head_deg(rig):
    """Return how far the head is turned right of the nose and above it."""
    sightlines = rig.game.sightlines()
    right, ahead, up = sightlines.scene.traffic.axes[sightlines.camera.aboard] @ sightlines.camera.axes[1]
    return math.degrees(math.atan2(right, ahead)), math.degrees(math.asin(up))


@pytest.mark.slow
def test_keys_move_the_stick_smoothly_and_it_comes_back_faster(flying):
    flying.key(pygame.KEYDOWN, "s")
    flying.key(pygame.KEYDOWN, "a")
    pulls = [stick(flying).pull for _ in range(14)]
    assert pulls == sorted(pulls) and 0 < pulls[0] < 0.15 and pulls[-1] == 1 and stick(flying).roll == -1
    flying.key(pygame.KEYUP, "s")
    assert stick(flying, 0.2).pull == 0
    flying.key(pygame.KEYDOWN, "q")
    assert stick(flying, 2).throttle == 0


@pytest.mark.parametrize("kind", [GAMEPAD, FLIGHT_STICK])
def test_a_device_flies_once_plugged_in_and_lets_go_when_unplugged(flying, kind):
    device = plugged(flying, kind)
    device.axis(0, 0.03)
    assert stick(flying).roll == 0
    device.axis(0, -1)
    device.axis(1, 1)
    device.button(2 if kind == GAMEPAD else 3, 1)
    assert stick(flying)[:2] == pytest.approx((1, -1), abs=1e-3) and flying.view.quick_zoom
    device.unplug()
    assert stick(flying)[:2] == (0, 0) and not flying.view.quick_zoom
    assert "unplugged" in flying.game.notices.message
    plugged(flying, kind).axis(1, -1)
    assert stick(flying).pull == pytest.approx(-1, abs=1e-3)


def test_a_hat_and_a_right_thumbstick_look_and_a_button_recentres(flying):
    device = plugged(flying, FLIGHT_STICK)
    device.hat(1 | 2)  # This is up and right.
    flying.run(0.5)
    device.hat(0)
    assert head_deg(flying) == pytest.approx((24, 24), abs=2)
    device.button(2)
    flying.run(1)
    assert head_deg(flying) == pytest.approx((0, 0), abs=0.01)
    device.unplug()
    device = plugged(flying, GAMEPAD)
    device.axis(2, -1)
    device.axis(3, -1)  # In SDL, negative is up.
    flying.run(0.2)
    across_deg, up_deg = head_deg(flying)
    assert across_deg < -10 and up_deg > 10


def test_a_gamepad_works_the_menu(flying):
    device = plugged(flying, GAMEPAD)
    device.button(6)
    first = flying.window.pages.top.highlighted
    device.button(12)
    assert flying.window.pages.top.highlighted != first
    device.button(1)
    assert not flying.window.pages


@pytest.mark.slow
def test_an_axis_is_picked_by_moving_it_inverted_and_remembered(flying, home):
    device = plugged(flying, FLIGHT_STICK)
    flying.press("ESCAPE")
    flying.choose("Options", "Controls", "Throttle")
    for value in (0.9, 0.5, -0.2, -1):  # Forward is negative on most throttles.
        device.axis(3, value)
    assert json.loads((home / "controls.json").read_text())["roles"]["throttle"]["inverted"]
    flying.press("RETURN")
    flying.choose("Pitch")
    flying.press("SPACE")
    flying.window.pages.close()
    device.axis(3, 0.5)
    device.axis(1, 1)
    assert stick(flying) == pytest.approx((-1, 0, 0.25), abs=1e-3)


def test_an_axis_given_a_new_role_loses_its_old_one(flying):
    device = plugged(flying, FLIGHT_STICK)
    flying.press("ESCAPE")
    flying.choose("Options", "Controls", "Throttle")
    for value in (-0.3, 0.2, 0.9):
        device.axis(0, value)
    flying.window.pages.close()
    device.axis(0, -1)
    assert stick(flying) == pytest.approx((0, 0, 0), abs=1e-3)


def test_stored_controls_open_whole(play, home):
    home.mkdir()
    (home / "controls.json").write_bytes(STORED.read_bytes())
    choices = play(size=(320, 240)).desktop.devices.settings
    assert {role: str(source) for role, source in choices.roles.items()} == {
        "throttle": "axis 4, inverted",
        "zoom": "button 6",
        "menu": "None",
    }
    assert (choices.head_tracking, choices.head_port) == (False, 4243)


def test_a_stored_role_that_does_not_exist_is_reported_and_does_nothing(flying, home):
    device = plugged(flying, FLIGHT_STICK)
    (guid,) = (each.guid for each in flying.desktop.devices.joysticks.plugged.values())
    home.mkdir()
    roles = {"trottle": {"kind": "axis", "number": 3, "device": guid}}
    (home / "controls.json").write_text(json.dumps({"roles": roles}))
    flying.desktop.devices.start()
    device.axis(3, 0.5)
    assert 'there is no role "trottle"' in flying.game.notices.message


@pytest.fixture
def tracked(flying):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        sender.bind(("127.0.0.1", 0))
        port = sender.getsockname()[1]
    flying.desktop.devices.change(head_port=port)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        yield flying, lambda data: sender.sendto(data, ("127.0.0.1", port))


def test_head_tracking_is_off_until_asked_for_and_ends_with_the_tracker(tracked):
    rig, send = tracked
    pose = struct.pack("<6d", 0, 0, 0, 40, -10, 0)
    send(pose)
    rig.run(0.1)
    assert head_deg(rig) == pytest.approx((0, 0), abs=0.01) and rig.desktop.devices.tracker is None
    rig.press("ESCAPE")
    rig.choose("Options", "Controls")
    rig.press("RIGHT")
    rig.window.pages.close()
    assert rig.desktop.devices.tracker._socket.getsockname()[0] == "127.0.0.1"
    send(pose)
    rig.run(0.1)
    assert head_deg(rig) == pytest.approx((40, -10), abs=0.01)
    rig.run(1.1)
    assert head_deg(rig) == pytest.approx((0, 0), abs=0.01)


def test_positive_x_and_roll_are_to_the_left_as_in_opentrack(tracked):
    rig, send = tracked
    rig.desktop.devices.change(head_tracking=True)
    send(struct.pack("<6d", 10, 4, 6, 0, 0, 30))
    rig.run(0.1)
    sightlines = rig.game.sightlines()
    assert sightlines.camera.head_m == pytest.approx((-0.1, -0.06, 0.04))  # These are right, forward and up.
    crown = sightlines.scene.traffic.axes[sightlines.camera.aboard] @ sightlines.camera.axes[2]
    assert crown == pytest.approx((-0.5, 0, math.sqrt(3) / 2), abs=1e-3)


def test_a_malformed_datagram_is_ignored(tracked):
    rig, send = tracked
    rig.desktop.devices.change(head_tracking=True)
    good, rng = struct.pack("<6d", 0, 0, 0, 25, 0, 0), random.Random(1)
    numbers = [
        struct.pack("<6d", *np.roll([each, 0, 0, 0, 0, 0], at))
        for each in (math.nan, math.inf, 1e300)
        for at in range(6)
    ]
    for bad in [b"", good[:-1], bytes(49), bytes(9000), *numbers, *(rng.randbytes(48) for _ in range(10))]:
        send(good)
        send(bad)
        rig.run(0.05)
        assert head_deg(rig) == pytest.approx((25, 0), abs=0.01)


def test_a_port_in_use_is_explained(tracked):
    rig, _ = tracked
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", rig.desktop.devices.settings.head_port))
        rig.desktop.devices.change(head_tracking=True)
    assert "another port" in rig.game.notices.message
