"""These tests check the geometry of all samples at once against the single frames that the window draws."""

import numpy as np
import pytest
from places import ROOT

from game.core.jobs import finish
from game.features.debrief.geometry import measure_geometry
from game.features.debrief.pairs import pair_of
from game.features.debrief.sampling import samples_at
from game.features.debrief.tacview.reader import read_recording
from game.models.built_in import NONE
from game.optics.camera import head_toward, pilot_camera
from game.optics.screen import Screen
from game.optics.sightlines import Sightlines
from game.render.projection import Projection
from game.visibility.occlusion import hidden_by


@pytest.mark.parametrize("seed", [0, 1])
def test_the_cockpit_cloud_and_haze_are_those_of_a_frame(seed):
    own = 0
    recording = read_recording(ROOT / "levels" / "first-fight.acmi")
    pair = pair_of(recording, own, 1 - own)
    world = recording.world(own).for_pair(own, 1 - own)
    times_s = np.sort(np.random.default_rng(seed).uniform(pair.start_s, pair.end_s, 120))
    world.choose_cloud((float(np.median(recording.motion.path_m(own, times_s)[:, 2])), 0.5), 0)
    track = finish(measure_geometry(recording, world, pair, samples_at(recording.motion, pair, times_s), "rows"))
    covered = []
    for sample, time_s in enumerate(times_s.tolist()):
        scene = world.at(time_s)
        camera = pilot_camera(scene.traffic, own, head_toward(scene.traffic, own, scene.traffic.position_m[pair.other]))
        sightlines = Sightlines(scene, camera)
        assert track.transmission[sample] == pytest.approx(sightlines.transmission[pair.other], abs=1e-3)
        hider = hidden_by(Projection(sightlines, Screen(), NONE), np.array([pair.other]))[0]
        covered.append(track.covered[sample] if hider == "cloud" else hider == "cockpit")
    assert (track.cloud_transmission < 1).any() and 0 < sum(covered) < len(covered)
    assert (track.covered != covered).sum() <= 1
