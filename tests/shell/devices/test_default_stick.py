"""These tests check which of several virtual devices flies. All have the same name, so the name cannot decide."""

import numpy as np
import pygame
import pytest
from test_devices import flying, plugged, stick  # noqa: F401
from virtual_stick import FLIGHT_STICK, GAMEPAD, UNKNOWN

from game.shell.devices.roles import DeviceInput


@pytest.fixture
def rig(flying):  # noqa: F811
    return flying


def pull_and_roll(rig):
    return pytest.approx(stick(rig)[:2], abs=1e-3)


def flick(rig, device, axis):
    device.axis(axis, 1)
    rig.run(0.1)
    device.axis(axis, 0)
    rig.run(0.4)


def sweep_without_flying(rig, device, start, end):
    for value in np.linspace(start, end, 21):
        device.axes(value, value)
        assert pull_and_roll(rig) == (0, 0)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [UNKNOWN, FLIGHT_STICK], ids=["no hat", "hat"])
@pytest.mark.parametrize("rest", [-1, 1, 0.4, -0.1])
@pytest.mark.parametrize("zero_at_first", [False, True])
def test_axes_that_rest_off_centre_never_fly(rig, kind, rest, zero_at_first):
    device = plugged(rig, kind, () if zero_at_first else (rest, rest))
    rig.run(0.4)
    device.axes(rest, rest)
    sweep_without_flying(rig, device, rest, -np.sign(rest))
    device.button(3, 1)
    assert pull_and_roll(rig) == (0, 0) and not rig.view.quick_zoom


@pytest.mark.slow
@pytest.mark.parametrize("resting", [(0, -1), (1, 0), (0.02, 0.2)])
def test_one_axis_that_rests_off_centre_is_enough(rig, resting):
    sweep_without_flying(rig, plugged(rig, FLIGHT_STICK, resting), 0, 1)


@pytest.mark.slow
def test_a_throttle_parked_in_the_middle_never_flies(rig):
    throttle = plugged(rig, UNKNOWN, (0.01, 0.01))
    for end in (1, -1):
        rig.run(0.5)
        sweep_without_flying(rig, throttle, 0, end)
        sweep_without_flying(rig, throttle, end, 0)
    plugged(rig, FLIGHT_STICK).axis(0, 1)
    assert pull_and_roll(rig) == (0, 1)


def test_a_centred_throttle_with_a_hat_does_not_take_the_stick_from_one_in_use(rig):
    throttle = plugged(rig, FLIGHT_STICK, (0.01, 0.01))
    flick(rig, plugged(rig, FLIGHT_STICK), 0)
    sweep_without_flying(rig, throttle, 0, 1)


def test_a_device_with_no_hat_flies_once_both_axes_have_sprung_back(rig):
    device = plugged(rig, UNKNOWN)
    flick(rig, device, 0)  # A rudder bar does this much.
    device.axis(0, 1)
    assert pull_and_roll(rig) == (0, 0)
    device.axis(0, 0)
    flick(rig, device, 1)
    device.axis(0, 1)
    assert pull_and_roll(rig) == (0, 1)


@pytest.mark.parametrize("kind", [FLIGHT_STICK, GAMEPAD])
def test_a_stick_held_over_as_it_is_plugged_in_flies_once_let_go(rig, kind):
    device = plugged(rig, kind, (0.9, 0))
    assert pull_and_roll(rig) == (0, 0)
    device.axis(0, 0)
    rig.run(0.4)
    device.axis(1, 1)
    assert pull_and_roll(rig) == (1, 0)


@pytest.mark.parametrize("kinds", [(FLIGHT_STICK, FLIGHT_STICK), (FLIGHT_STICK, GAMEPAD), (GAMEPAD, GAMEPAD)])
@pytest.mark.parametrize("held", [0, 1])
def test_a_second_device_s_jitter_does_not_override_the_stick(rig, kinds, held):
    devices = [plugged(rig, kind) for kind in kinds]
    devices[held].axis(0, 1)
    for value in (0.02, -0.02, 0.2):
        devices[1 - held].axes(value, value)
        assert pull_and_roll(rig) == (0, 1)


def test_a_gamepad_and_a_stick_take_turns_and_either_can_be_unplugged(rig):
    joystick = plugged(rig, FLIGHT_STICK)
    gamepad = plugged(rig, GAMEPAD)
    flick(rig, joystick, 0)
    joystick.axis(0, 1)
    gamepad.axis(1, 1)
    assert pull_and_roll(rig) == (0, 1)
    joystick.axis(0, 0)
    assert pull_and_roll(rig) == (1, 0)
    joystick.axis(0, -1)
    assert pull_and_roll(rig) == (1, 0)
    gamepad.unplug()
    assert pull_and_roll(rig) == (0, -1)


def test_pedals_do_not_inherit_the_stick_from_one_that_is_unplugged(rig):
    pedals = plugged(rig, UNKNOWN, (-1, -1))
    joystick = plugged(rig, FLIGHT_STICK)
    joystick.axis(0, 1)
    joystick.unplug()
    sweep_without_flying(rig, pedals, -1, 1)


def test_a_second_gamepad_s_jitter_does_not_override_the_look(rig):
    plugged(rig, GAMEPAD).axis(2, 1)
    plugged(rig, GAMEPAD).axis(2, 0.02)
    assert rig.desktop.devices.joysticks.deflection("turn") == pytest.approx(1, abs=1e-3)


def choose_axis(rig, role, number):
    guid = next(iter(rig.desktop.devices.joysticks.plugged.values())).guid
    rig.desktop.devices.change(roles={role: DeviceInput("axis", number, False, guid)})


def test_choosing_roll_on_a_device_gives_it_pitch_too(rig):
    device = plugged(rig, UNKNOWN)
    choose_axis(rig, "roll", 0)
    device.axes(1, -1)
    assert pull_and_roll(rig) == (-1, 1)


@pytest.mark.slow
def test_a_lever_s_jitter_overrides_neither_the_keys_nor_an_identical_device(rig):
    lever = plugged(rig, UNKNOWN)
    twin = plugged(rig, UNKNOWN)
    choose_axis(rig, "throttle", 2)
    lever.axis(2, 0.5)
    twin.axis(2, 0.02)
    assert stick(rig).throttle == pytest.approx(0.75, abs=1e-3)
    rig.key(pygame.KEYDOWN, "q")
    rig.run(2)
    rig.key(pygame.KEYUP, "q")
    lever.axis(2, 0.52)
    assert stick(rig).throttle == 0
    for value, throttle in (0.8, 0.9), (0.82, 0.91):
        lever.axis(2, value)
        assert stick(rig).throttle == pytest.approx(throttle, abs=1e-3)


def test_a_worn_stick_flies_once_it_has_sprung_back(rig):
    device = plugged(rig, FLIGHT_STICK, (0.09, 0))
    for roll, seconds in ((1, 0.1), (0.09, 0.4), (1, 0.1)):
        device.axis(0, roll)
        rig.run(seconds)
    assert pull_and_roll(rig) == (0, 1)


def test_the_player_is_told_how_to_make_an_unproven_stick_fly(rig):
    plugged(rig, UNKNOWN).axis(0, 1)
    assert pull_and_roll(rig) == (0, 0) and "push it into a corner" in rig.game.notices.message
