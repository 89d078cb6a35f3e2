"""These tests check the snap views, knocking it off, why a count stopped, the held pull and the lift line."""

import math

import numpy as np
import pygame
import pytest
from staged_fights import begin, duel_of, flying, watch

from game.core.arrays import clamp
from game.features.debrief.mode import DebriefMode
from game.features.fight.duel import BANDIT, PLAYER
from game.features.fight.merges import MATCH_UPS, Merge
from game.features.fight.overlay import choose_banner
from game.features.fight.padlock import stick_advice
from game.features.fight.snap_views import snap_target
from game.features.fight.speed_keeper import SpeedKeeper
from game.optics.camera import HeadPose
from game.shell.camera_control import CameraInput, StickFilter
from game.ui.hud import gauges
from game.ui.keys.commands import Command
from game.world.motion.flight_model import STEP_S, Stick
from game.world.motion.traffic import attitude
from game.world.motion.vectors import cross


def gaze_deg(rig):
    """Return the yaw and pitch, from the nose, of the picture that was last drawn."""
    sightlines = rig.projection.sightlines
    right, ahead, up = sightlines.scene.traffic.axes[PLAYER] @ sightlines.camera.axes[1]
    return math.degrees(math.atan2(right, ahead)), math.degrees(math.asin(up))


@pytest.mark.parametrize(
    ("keys", "expected_deg"),
    [
        ("l", (55, 6)),
        ("jj", (-110, 6)),
        ("jl", (0, 0)),
        ("llll", (-165, 6)),
        ("k", (165, 6)),
        ("jk", (-165, 6)),
        ("kk", (-165, 6)),
        ("ii", (0, 60)),
        ("iiiiii", (0, 0)),
    ],
)
def test_taps_turn_the_head_from_stop_to_stop_even_in_a_pause(play, keys, expected_deg):
    rig, _ = begin(play, (64, 48))
    rig.press("p", *keys)
    rig.run(0.5, 0.1)
    assert gaze_deg(rig) == pytest.approx(expected_deg, abs=0.01)


def test_a_held_snap_key_does_not_repeat_and_a_button_does_as_its_key_does(play):
    rig, _ = begin(play, (640, 480))
    rig.key(pygame.KEYDOWN, "j")
    rig.run(0.6, 0.1)
    assert gaze_deg(rig)[0] == pytest.approx(-55)
    rig.click_button(Command.CHECK_SIX)
    rig.run(0.3, 0.1)
    assert gaze_deg(rig)[0] == pytest.approx(-165)


def test_tapping_one_way_shows_the_whole_horizon_at_the_usual_field_of_view():
    head, yaws_deg = HeadPose(), []
    for _ in range(7):
        head = snap_target(Command.SNAP_LEFT, head)
        yaws_deg.append(head.yaw_deg)
    assert head == HeadPose()
    assert all(min(abs(math.remainder(each - yaw, 360)) for yaw in yaws_deg) < 30 for each in range(360))


@pytest.mark.slow
@pytest.mark.parametrize(("ahead_m", "yaw_deg"), [(60, 0), (-60, 165)])
def test_the_head_comes_up_when_the_padlock_breaks_under_the_floor(play, ahead_m, yaw_deg):
    rig, fight = begin(play)
    watch(rig, fight, 0.8, 100, 25)
    rig.press("f")
    watch(rig, fight, 0.3, 100, 25)
    watch(rig, fight, 1, ahead_m, -200)
    assert gaze_deg(rig)[1] < -60
    watch(rig, fight, 1.5, ahead_m, -200)
    assert not fight.padlock.holds and np.abs(gaze_deg(rig)[0]) == pytest.approx(yaw_deg, abs=5)
    assert gaze_deg(rig)[1] == pytest.approx(6, abs=0.01)
    assert ("under your nose" in rig.game.notices.message) == (ahead_m > 0)
    watch(rig, fight, 2, ahead_m, -200)
    assert "under your nose" not in rig.game.notices.message


@pytest.mark.parametrize(
    ("yaw_deg", "advice"), [(-90, "Roll left"), (50, "Roll right"), (20, "Ease the stick forward")]
)
def test_following_the_advice_for_a_bandit_under_the_cockpit_raises_him(yaw_deg, advice):
    assert advice in stick_advice(HeadPose(yaw_deg=yaw_deg, pitch_deg=-30))
    you = duel_of(Merge()).aircraft[PLAYER]
    you.state = flying(0, 0)
    toward = attitude(math.radians(yaw_deg), math.radians(-30))[1]
    for _ in range(20):
        you.fly({"Roll left": Stick(roll=-1), "Roll right": Stick(roll=1)}.get(advice, Stick(pull=-1)))
    assert toward @ you.state.up > math.sin(math.radians(-29))


@pytest.mark.parametrize(("yaw_deg", "pitch_deg"), [(175, -5), (90, 20)])
def test_no_stick_is_advised_behind_the_seat_or_the_canopy_frame(yaw_deg, pitch_deg):
    assert not stick_advice(HeadPose(yaw_deg=yaw_deg, pitch_deg=pitch_deg))


def test_knocking_it_off_goes_straight_to_the_debrief(play):
    rig, _ = begin(play, (64, 48))
    rig.run(0.4, 0.1)
    rig.press("BACKSPACE")
    while rig.window.pages:
        rig.run(0.01, 0.01)
    assert isinstance(rig.game.mode, DebriefMode) and rig.game.stick_filter.max_key_pull == 1


def test_cancelling_that_debrief_shows_the_end_page(play):
    rig, fight = begin(play, (64, 48))
    fight.commands(rig.view, rig.frame)[Command.KNOCK_IT_OFF]()
    rig.window.pages.pop()
    assert rig.window.pages.top.summary.why == "You called the fight off after 0:00."


@pytest.mark.parametrize(
    ("player", "words"),
    [
        (flying(0, -950), "Out of range Close to within 3,000 ft."),
        (flying(0, -500, 50), "Angle: he is off your nose Keep him within 45° of it."),
        (flying(-500, -400, 50), "Angle: you are off his tail Get back within 45° of it."),
    ],
)
def test_the_banner_says_for_a_while_why_the_count_stopped(player, words):
    duel = duel_of(Merge())

    def banner_after(steps, state):
        for _ in range(steps):
            duel.aircraft[PLAYER].state, duel.aircraft[BANDIT].state = state, flying(0, 0)
            duel.step(Stick())
        return choose_banner(duel)

    assert banner_after(1, player) is None
    assert banner_after(70, flying(0, -500)).text == "Hold him  2"
    banner = banner_after(120, player)
    assert f"{banner.text} {banner.detail}" == words
    assert banner_after(90, player) is None


def after_a_held_turn(match_up, shift):
    """Hold the pull key for 20 s in a level turn. Return the speed over the corner speed, and the load."""
    you, stick_filter = duel_of(Merge(match_up)).aircraft[PLAYER], StickFilter()
    keeper = SpeedKeeper(you, stick_filter)
    keeper.start()
    for _ in range(1200):
        state = you.state
        bank_rad = math.atan2(-cross(state.forward, state.up)[2], state.up[2])
        level_rad = math.acos(clamp((1 - 8 * state.forward[2]) / max(state.g, 1.5), -0.3, 1))
        stick_filter.joystick = 0, clamp(3 * (level_rad - bank_rad), -1, 1)
        you.fly(stick_filter.step(CameraInput(forward=-1, boost=shift), STEP_S))
        keeper.step()
    return you.state.speed_mps / you.model.corner_mps(you.state.position_m[2]), you.state.g


@pytest.mark.parametrize("match_up", [MATCH_UPS[0], MATCH_UPS[3]], ids=str)
def test_a_held_pull_keeps_the_speed_and_with_shift_bleeds_it(match_up):
    (kept, kept_g), (bled, bled_g) = after_a_held_turn(match_up, False), after_a_held_turn(match_up, True)
    assert 0.85 < kept < 1 and bled < 0.65 and kept_g > 1.4 * bled_g


def test_the_held_pull_gives_everything_near_the_ground_and_a_joystick_always_does():
    you, stick_filter = duel_of(Merge()).aircraft[PLAYER], StickFilter()
    keeper = SpeedKeeper(you, stick_filter)
    you.state = flying(0, 0)._replace(speed_mps=180)
    keeper.start()
    stick_filter.joystick = 1, 0
    assert stick_filter.max_key_pull < 0.8 and stick_filter.step(CameraInput(), STEP_S).pull == 1
    you.state = flying(0, 0, altitude_m=400)._replace(forward=(0, 0.8, -0.6), up=(0, 0.6, 0.8), speed_mps=160)
    keeper.step()
    assert stick_filter.max_key_pull == 1


@pytest.mark.parametrize("background", [(86, 128, 56), (34, 70, 36), (164, 194, 228), (245, 245, 248)], ids=str)
def test_the_lift_line_stands_out_from_fields_forest_sky_and_cloud(play, background):
    rig, _ = begin(play)
    rig.game.camera_control.look(0, 70)
    rig.run(0.1, 0.1)
    surface = pygame.Surface((320, 240))
    surface.fill(background)
    gauges._draw_canopy_marks(surface, rig.frame.viewports[0], PLAYER, 12, False)
    luminance = (pygame.surfarray.array3d(surface)[150:170, 100:140] / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722) + 0.05
    ratio = np.maximum(luminance / luminance[0, 0], luminance[0, 0] / luminance)
    assert (ratio >= 3).sum() >= 20  # WCAG asks for a contrast ratio of 3 in graphics.
