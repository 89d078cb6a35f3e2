"""These tests check the recorded head, the field of view and the sentences on each loss against built geometry."""

import math
import random
import re

import numpy as np
import pytest
from recorded import JET, near_equator, read

from game.features.debrief.gaze import gaze_of
from game.features.debrief.losses import find_losses
from game.features.debrief.visibility_timeline import StateInterval
from game.optics.screen import Screen
from game.world.motion.traffic import attitude

SCREEN = Screen(1600, 900, 60)  # This is 36° from top to bottom.
SEEN = "a speck"


def toward(bearing_deg, elevation_deg, range_m=3000):
    return attitude(math.radians(bearing_deg), math.radians(elevation_deg))[1] * range_m


def scene(bandit, own=lambda t: (0, 0, 0), head=None, bandit_heading=lambda t: 90, source="Other", length_s=20):
    """Return a flight of two jets. Each of the first four arguments is a function of time.

    `bandit` gives metres east, north and up from the pilot, `own` the pilot's roll, pitch and yaw, and `head` either
    the head's yaw, pitch and roll or the text of its properties.
    """
    lines = [f"0,DataSource={source}"]
    for time_s in (np.arange(10 * length_s + 1) / 10).tolist():
        east_m, north_m, up_m = bandit(time_s)
        mine = near_equator(0, 200 * time_s, 9000, *own(time_s))
        his = near_equator(east_m, north_m + 200 * time_s, 9000 + up_m, 0, 0, bandit_heading(time_s))
        lines += [f"#{time_s}", *(f"{n},T={'|'.join(map(str, each))},{JET}" for n, each in ((1, mine), (2, his)))]
        if head and (pose := head(time_s)):
            text = pose if isinstance(pose, str) else "PilotHeadYaw={},PilotHeadPitch={},PilotHeadRoll={}".format(*pose)
            lines.append(f"1,{text}")
    return read("\n".join(lines) + "\n")


def losses(recording, *changes):
    """Return the losses for a timeline that starts in sight, and has these pairs of time and new state."""
    starts = [(0, SEEN), *changes]
    ends_s = [*(time_s for time_s, _ in changes), 20]
    intervals = [StateInterval(from_s, to_s, state) for (from_s, state), to_s in zip(starts, ends_s, strict=True)]
    return find_losses(recording, 0, 1, intervals, gaze_of(recording, 0, SCREEN))


def ahead(time_s):
    return toward(0, 0)


def test_with_no_head_there_is_no_gaze():
    assert gaze_of(scene(ahead), 0, SCREEN) is None
    assert gaze_of(scene(ahead, head=lambda t: (0, 0, 0)), 1, SCREEN) is None


@pytest.mark.parametrize(("view", "half_deg"), [("", 30), (",TallyFieldOfView=90|50", 45)])
def test_he_is_in_view_while_the_head_sweeps_past_him(view, half_deg):
    recording = scene(lambda t: toward(20, 0, 9000), head=lambda t: f"PilotHeadYaw={10 * t - 100}{view}")
    ((from_s, to_s),) = gaze_of(recording, 0, SCREEN).periods_in_view(1, 0, 20)
    assert (from_s, to_s) == pytest.approx((12 - half_deg / 10, 12 + half_deg / 10), abs=0.05)


def test_the_gauges_cover_the_foot_of_the_view():
    recording = scene(lambda t: toward(0, 30 - 3 * t), head=lambda t: "PilotHeadYaw=0,TallyViewBelow=9")
    assert gaze_of(recording, 0, SCREEN).periods_in_view(1, 0, 20) == [pytest.approx((4, 13), abs=0.1)]


def test_a_tanker_that_fills_the_canopy_is_in_view_though_its_centre_is_not():
    recording = scene(lambda t: toward(35, 0, 20), head=lambda t: (0, 0, 0))
    assert gaze_of(recording, 0, SCREEN).periods_in_view(1, 0, 20) == [(0, 20)]


@pytest.mark.parametrize("seed", range(4))
def test_the_view_agrees_with_a_camera_at_any_attitude(seed):
    rng = random.Random(seed)
    own, head = ([rng.uniform(-180, 180), rng.uniform(-80, 80), rng.uniform(-180, 180)] for _ in range(2))
    camera = attitude(*np.radians(head)) @ attitude(*np.radians(own[::-1]))
    points = [(rng.uniform(-1, 1), 1, rng.uniform(-0.6, 0.6)) for _ in range(201)]
    recording = scene(lambda t: 5000 * (points[round(2 * t)] @ camera), lambda t: own, lambda t: head, length_s=100)
    past_edge = (np.abs(points)[:, ::2] / (800, 450) * SCREEN.focal_px).max(axis=1)
    clear = np.abs(past_edge - 1) > 0.03
    periods = gaze_of(recording, 0, SCREEN).periods_in_view(1, 0, 100)
    in_view = np.array([any(from_s <= step / 2 <= to_s for from_s, to_s in periods) for step in range(201)])
    assert in_view[clear].tolist() == (past_edge < 1)[clear].tolist() and 20 < in_view.sum() < 180


def test_dcs_measures_its_head_in_the_aircrafts_planes():
    rng = random.Random(1)
    looks = [(rng.uniform(-178, 178), rng.uniform(-70, 70)) for _ in range(201)]

    def projected(time_s):
        _, gaze, top = attitude(*np.radians(looks[round(10 * time_s)]))
        return tuple(np.degrees(np.arctan2([gaze[0], gaze[2], top[0]], [gaze[1], gaze[1], top[2]])))

    gaze = gaze_of(scene(ahead, head=projected, source="DCS 2.9"), 0, SCREEN)
    for number, look in enumerate(looks):
        assert gaze.pose_at(number / 10)[3:] == pytest.approx((*look, 0), abs=0.01)


def test_a_head_turns_the_short_way_and_holds_still_between_reports():
    gaze = gaze_of(scene(ahead, head={1: (170, 0, 0), 9: (-170, 0, 0)}.get), 0, SCREEN)
    assert gaze.pose_at(0.5) is None
    assert [abs(gaze.pose_at(time_s).yaw_deg) for time_s in (8.5, 8.94, 15)] == pytest.approx([170, 180, 170])


def test_angles_that_are_no_head_are_unknown_and_are_never_a_loss():
    recording = scene(ahead, head=lambda t: (10, 150, 0) if 5 <= t < 9 or t == 12 else (0, 0, 0))
    gaze = gaze_of(recording, 0, SCREEN)
    assert gaze.unknown_periods(0, 20) == [pytest.approx((5, 9), abs=0.05)]
    assert np.ravel(gaze.periods_in_view(1, 0, 20)) == pytest.approx([0, 5, 9, 20], abs=0.05)
    assert not losses(recording)


def test_pulling_him_under_the_nose():
    recording = scene(lambda t: toward(0, 0) if t < 8 else toward(120, 30), lambda t: (0, 4 * t * (t < 8), 0))
    (loss,) = losses(recording, (4, "cockpit"), (10, SEEN))
    assert (loss.from_s, loss.back_s, loss.cause) == (4, 10, "cockpit")
    assert loss.text == ("You pulled him under the nose at 0:04. He came out at 4 o’clock high.")


@pytest.mark.parametrize(
    ("bandit", "own", "expected"),
    [
        (lambda t: toward(0, -4 * t), lambda t: (0, 0, 0), "He went under the nose"),
        (lambda t: toward(-90, 0), lambda t: (10 * t, 0, 0), "You rolled him under your left side"),
        (lambda t: toward(90, 0), lambda t: (-10 * t, 0, 0), "You rolled him under your right side"),
        (lambda t: toward(90, 0), lambda t: (-20 * t, 0, 0), "You rolled him under your belly"),
        (lambda t: toward(130 + 10 * t, 0), lambda t: (0, 0, 0), "He went behind your tail"),
        (lambda t: toward(130, 0), lambda t: (0, 0, -10 * t), "You turned him behind your tail"),
        (lambda t: toward(0, 10), lambda t: (0, -4 * t, 0), "You pushed him behind the canopy frame"),
    ],
)
def test_the_cockpits_part_and_who_put_him_there(bandit, own, expected):
    assert losses(scene(bandit, own), (4, "cockpit"))[0].text.startswith(f"{expected} at 0:04. By 0:09 he was ")


@pytest.mark.parametrize(
    ("bandit", "own", "head", "expected"),
    [
        (ahead, lambda t: (0, 0, 0), lambda t: (-7 * t, 0, 0), "You looked left, away from him,"),
        (ahead, lambda t: (0, 0, 0), lambda t: (170 * (t > 4.3), 0, 0), "You looked right, away from him,"),
        (ahead, lambda t: (0, 0, 0), lambda t: (0, -4 * t, 0), "You looked down, away from him,"),
        (lambda t: toward(7 * t, 0), lambda t: (0, 0, 0), lambda t: (0, 0, 0), "He slid off the right of your view"),
        (ahead, lambda t: (0, 4 * t, 0), lambda t: (0, 0, 0), "You pulled him off the bottom of your view"),
        (
            lambda t: toward(-20, 0),
            lambda t: (0, 0, 0),
            lambda t: "PilotHeadYaw=0,TallyFieldOfView=" + ("60|36" if t < 4.3 else "20|12"),
            "You zoomed in and left him off the left of your view",
        ),
    ],
)
def test_how_he_left_the_view(bandit, own, head, expected):
    (loss,) = losses(scene(bandit, own, head))
    assert loss.text.startswith(f"{expected} at 0:04. ") and (loss.back_s, loss.cause) == (None, "looked away")


@pytest.mark.parametrize(
    ("cause", "expected"),
    [
        ("sun", "He went into the sun at 0:04, 2.0 nm away. He came out"),
        ("cloud", "He went behind cloud at 0:04, 2.0 nm away. He came out"),
        ("background cloud", "He faded against the cloud at 0:04, 2.0 nm away. He showed again"),
        ("ground clutter", "He faded into the ground clutter at 0:04, 2.0 nm away. He showed again"),
        ("haze", "He faded into the haze at 0:04, 2.0 nm away. He showed again"),
        ("too small", "He drew out of sight at 0:04, 2.0 nm away. He showed again"),
    ],
)
def test_each_cause_has_its_own_sentence(cause, expected):
    recording = scene(lambda t: toward(-60, -20, 3304 + 100 * t))
    assert losses(recording, (4, cause), (9, SEEN))[0].text == f"{expected} at 10 o’clock low."


def test_a_bandit_who_turns_in_shrinks_without_leaving():
    recording = scene(lambda t: toward(0, 0, 6000 - 100 * t), bandit_heading=lambda t: min(90 + 20 * t, 180))
    assert losses(recording, (4, "too small"))[0].text.startswith("He turned nose-on and became too small to see")


def test_he_can_come_out_while_the_pilot_looks_elsewhere():
    recording = scene(lambda t: toward(90 * (t > 6), 0), head=lambda t: (90 * (t >= 14), 0, 0))
    (loss,) = losses(recording, (4, "sun"), (9, SEEN))
    assert loss.back_s == pytest.approx(14, abs=0.1)
    assert re.search(r"He came out at 3 o’clock level at 0:09, but you were looking elsewhere until 0:1[34]", loss.text)


def test_flickers_and_glimpses_do_not_count_and_nothing_is_said_of_the_unknown():
    recording = scene(ahead)
    found = losses(recording, (2, "cockpit"), (2.6, SEEN), (5, "cloud"), (7, SEEN), (7.2, "cloud"), (9, SEEN))
    assert [(each.from_s, each.back_s) for each in found] == [(5, 9)]
    assert not losses(recording, (5, "no data"), (9, "cloud"), (12, SEEN))
    (loss,) = losses(recording, (5, "cloud"), (9, "no data"), (12, SEEN))
    assert (loss.from_s, loss.back_s, loss.cause) == (5, None, "cloud")
    assert not find_losses(recording, 0, 1, [StateInterval(0, 20, "haze")], None)


@pytest.mark.parametrize("seed", range(8))
def test_the_clock_position_is_relative_to_the_cockpit_at_any_attitude(seed):
    rng = random.Random(seed)
    own = [rng.uniform(-180, 180), rng.uniform(-80, 80), rng.uniform(0, 360)]
    hour = rng.randint(1, 12)
    height, elevation_deg = rng.choice([("high", rng.uniform(15, 65)), ("low", rng.uniform(-65, -15)), ("level", 4)])
    offset_m = toward(30 * hour + rng.uniform(-13, 13), elevation_deg) @ attitude(*np.radians(own[::-1]))
    (loss,) = losses(scene(lambda t: offset_m, lambda t: own), (4, "cloud"), (9, SEEN))
    assert loss.text.endswith(f"He came out at {hour} o’clock {height}.")
