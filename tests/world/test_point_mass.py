"""These tests check the flight model against the closed-form solutions for a point mass."""

import math
from random import Random

import numpy as np
import pytest

from game.core.errors import InputError
from game.core.folders import files_by_id
from game.core.units import KNOT_MPS
from game.world.airframes.airframe import load_airframe
from game.world.airframes.performance import Performance
from game.world.level import load_level
from game.world.motion.flight_model import FlightState, PointMass, Stick
from game.world.motion.piloted import PilotedAircraft, PilotedMotion
from game.world.motion.routes import Routes

G, STEP_S = 9.80665, 1 / 60
STRONG = Performance(most_g=9, sustained_g=8, corner_speed=200, top_speed=400, thrust_to_weight=1.5)
PROPELLER = Performance(
    engine="propeller", most_g=7, sustained_g=4, corner_speed=110, top_speed=160, thrust_to_weight=0.3
)


def northward(speed_mps, climb_deg=0, bank_deg=0, altitude_m=0.0):
    climb, bank = math.radians(climb_deg), math.radians(bank_deg)
    up = math.sin(bank), -math.sin(climb) * math.cos(bank), math.cos(climb) * math.cos(bank)
    return FlightState((0.0, 0.0, altitude_m), (0.0, math.cos(climb), math.sin(climb)), up, speed_mps)


def fly(model, state, seconds, g=None, throttle=1.0, hold_speed=False):
    states = [state]
    for _ in range(round(seconds / STEP_S)):
        state = model.step(state, Stick(0.0 if g is None else model.pull_for(state, g), 0.0, throttle))
        states.append(state := state._replace(speed_mps=states[0].speed_mps) if hold_speed else state)
    return states


def level_turn(model, speed_mps, g, seconds, **options):
    return fly(model, northward(speed_mps, bank_deg=math.degrees(math.acos(1 / g))), seconds, g, **options)


def heading_deg(state):
    return math.degrees(math.atan2(*state.forward[:2]))


def test_seven_g_at_250_mps_turns_at_15_6_degrees_a_second():
    assert heading_deg(level_turn(PointMass(STRONG), 250, 7, 1, hold_speed=True)[-1]) == pytest.approx(15.6, abs=0.05)


@pytest.mark.parametrize(("speed_mps", "g"), [(250, 7), (200, 8.5), (150, 2), (320, 4)])
def test_a_level_turn_has_the_rate_and_radius_of_the_closed_form(speed_mps, g):
    states, sideways_mps2 = level_turn(PointMass(STRONG), speed_mps, g, 5, hold_speed=True), G * math.sqrt(g * g - 1)
    assert heading_deg(states[-1]) == pytest.approx(math.degrees(5 * sideways_mps2 / speed_mps), rel=1e-4)
    radius_m = speed_mps**2 / sideways_mps2
    assert [math.dist(each.position_m, (radius_m, 0, 0)) for each in states] == pytest.approx(
        [radius_m] * 301, rel=1e-3
    )
    assert states[-1].position_m[2] == pytest.approx(0, abs=0.01)


def test_banking_alone_makes_a_level_turn():
    last = fly(PointMass(STRONG), northward(200, bank_deg=45), 10, hold_speed=True)[-1]
    assert (heading_deg(last), last.position_m[2]) == pytest.approx((math.degrees(10 * G / 200), 0), abs=0.01)


@pytest.mark.parametrize("name", files_by_id("airframe"))
def test_full_power_holds_the_files_turn_and_top_speed_and_a_harder_turn_bleeds(name):
    given = load_airframe(name).performance
    model, corner_mps = PointMass(given), given.corner_speed
    assert level_turn(model, corner_mps, given.sustained_g, 2)[-1].speed_mps == pytest.approx(corner_mps, rel=1e-6)
    assert fly(model, northward(given.top_speed), 2)[-1].speed_mps == pytest.approx(given.top_speed, rel=1e-6)
    assert level_turn(model, corner_mps, given.most_g, 2)[-1].speed_mps < 0.98 * corner_mps


@pytest.mark.parametrize(("pace", "altitude_m", "g"), [(0.5, 0, 2.25), (1, 0, 9), (1.5, 0, 9), (1, 5000, 9 * 0.601)])
def test_a_full_pull_gives_the_limit_above_the_corner_speed_and_the_wings_lift_below(pace, altitude_m, g):
    """0.601 is the standard atmosphere's density at 5 km."""
    state = PointMass(STRONG).step(northward(200 * pace, altitude_m=altitude_m), Stick(1.0))
    assert state.g == pytest.approx(g, rel=0.005)


@pytest.mark.parametrize(("performance", "thrust"), [(STRONG, 1.5), (PROPELLER, 0.3 / 1.2)])
def test_the_steady_climb_is_excess_thrust_over_weight(performance, thrust):
    model, speed_mps = PointMass(performance), 1.2 * performance.corner_speed
    drag = (speed_mps - model.step(northward(speed_mps), Stick(throttle=0)).speed_mps) / STEP_S / G
    throttle = min((drag + 0.1) / thrust, 1)
    sine = throttle * thrust - drag
    last = fly(model, northward(speed_mps, math.degrees(math.asin(sine))), 2, throttle=throttle)[-1]
    assert sine > 0.05
    assert (last.position_m[2], last.speed_mps) == pytest.approx((2 * speed_mps * sine, speed_mps), rel=1e-3)


def test_with_no_thrust_or_drag_a_loop_trades_speed_for_height_exactly():
    model = PointMass(Performance(most_g=9, corner_speed=100, top_speed=400, thrust_to_weight=1e-9))
    states = fly(model, northward(250), 40, g=5)
    heights_m = np.array([each.position_m[2] + each.speed_mps**2 / 2 / G for each in states])
    assert heights_m == pytest.approx(250**2 / 2 / G, abs=0.01)
    # At a steady load n, v·(n − cos γ) is constant, so over the top the speed is (n − 1) / (n + 1) of the first.
    assert min(each.speed_mps for each in states) == pytest.approx(250 * 4 / 6, rel=2e-3)


def test_with_no_lift_it_falls_in_a_parabola():
    model = PointMass(Performance(corner_speed=100, top_speed=400, thrust_to_weight=1e-9))
    assert fly(model, northward(200, altitude_m=1000), 5, g=0)[-1].position_m == pytest.approx(
        (0, 1000, 1000 - G * 12.5), abs=0.5
    )


def test_a_climb_straight_up_at_idle_falls_through_smoothly():
    states = fly(PointMass(STRONG), northward(150, 90), 25, throttle=0)
    noses = np.array([each.forward for each in states])
    assert noses[-1, 2] < -0.5
    assert np.linalg.norm(np.diff(noses, axis=0), axis=1).max() < math.radians(3)


def test_any_airframe_under_any_stick_stays_finite_upright_and_within_its_limit():
    rng = Random(1)
    for _ in range(40):
        corner_mps = rng.choice([20, 300, 2900]) * KNOT_MPS
        performance = Performance(
            engine=rng.choice(["jet", "propeller"]),
            most_g=rng.choice([2, 15]),
            sustained_g=rng.choice([1.2, 15]),
            corner_speed=corner_mps,
            top_speed=rng.choice([corner_mps * 1.001, 3000 * KNOT_MPS]),
            thrust_to_weight=rng.choice([0.02, 3]),
            roll_deg_s=rng.choice([5, 360]),
        )
        aircraft = PilotedAircraft(
            performance, northward(rng.choice([5, 1500]), rng.choice([-90, 0, 90]), 0, rng.choice([500, 3e4]))
        )
        for _ in range(10):
            stick = Stick(rng.choice([-1, 0, 1]), rng.choice([-1, 0, 1]), rng.choice([0, 1]))
            for _ in range(60):
                aircraft.fly(stick)
                assert abs(aircraft.state.g) <= performance.most_g + 1e-9
            position_m, forward, up, speed_mps, _ = aircraft.state
            assert math.isfinite(sum(position_m)) and position_m[2] >= 0 and 0 <= speed_mps < 2000
            assert np.array([forward, up]) @ np.array([forward, up]).T == pytest.approx(np.eye(2), abs=1e-6)


def test_any_past_time_can_be_replayed_and_the_others_keep_to_their_routes():
    routes = Routes(load_level("merge"))
    aircraft = PilotedAircraft.from_motion(routes, 0, 2.0)
    motion, places_m = PilotedMotion(routes, {0: aircraft}), []
    for _ in range(120):
        aircraft.fly(Stick(0.7, 0.3))
        places_m.append(aircraft.state.position_m)
    assert motion.at(1.0).position_m == pytest.approx(routes.at(1.0).position_m)
    assert motion.at(3.0).position_m[0] == pytest.approx(places_m[59])
    between = motion.at(3.0 + STEP_S / 2)
    assert between.position_m[0] == pytest.approx(np.mean(places_m[59:61], axis=0))
    assert between.position_m[1:] == pytest.approx(routes.at(3.0 + STEP_S / 2).position_m[1:])
    assert np.linalg.det(between.axes[0]) == pytest.approx(1)
    assert between.velocity_mps[0] == pytest.approx(np.subtract(places_m[60], places_m[59]) * 60, rel=1e-3)


def test_a_top_speed_under_the_corner_speed_is_refused_by_name(tmp_path):
    path = tmp_path / "slow.toml"
    path.write_text(
        '[performance]\ntop_speed = "100 kt"\n[[body]]\nsections = [\n'
        "{aft_m = 0, width_m = 1, bottom_m = 0, top_m = 1}, {aft_m = 5, width_m = 1, bottom_m = 0, top_m = 1}]"
    )
    with pytest.raises(InputError, match=r"slow\.toml: performance: top_speed must be above corner_speed"):
        load_airframe(str(path))
