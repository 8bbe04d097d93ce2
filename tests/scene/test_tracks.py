import math

import numpy as np
import pytest

import jetpy
from jetpy import JetpyError, Track


def test_eases_loops_and_jumps():
    keys = {2: 10, 0: 0}
    assert [Track(keys, ease)(0.5) for ease in ("linear", "smooth", "step")] == [2.5, 1.5625, 0]
    assert [Track(keys)(time) for time in (-1, 9)] == [0, 10]
    assert Track(keys, loop=4)(5) == 5
    assert [Track([(0, 0), (1, 2), (1, 7)])(time) for time in (0.5, 1)] == [1, 7]


def test_a_property_parses_its_keys():
    assert jetpy.Material(Track({0: "black", 2: "#ff0000"})).color(1) == (127.5, 0, 0)
    assert jetpy.Group(scale=Track({0: 1, 1: (3, 1, 1)})).scale(0.5) == (2, 1, 1)
    assert jetpy.Group(visible=Track({0: False, 1: True})).visible(0.9) is False


@pytest.mark.parametrize("seed", range(8))
def test_sampled_keys_follow_the_function_at_any_scale(seed):
    rng = np.random.default_rng(seed)
    scale, rates = 10 ** rng.uniform(-4, 5), rng.uniform(0.1, 2, 3)
    position = jetpy.Group(position=lambda t: scale * np.sin(rates * t)).position
    track = position.keys(5)
    assert len(track.times) < 200
    assert max(np.abs(np.subtract(track(t), position(t))).max() for t in np.arange(301) / 60) <= scale / 500


def test_a_straight_line_needs_two_keys():
    assert jetpy.Camera(yaw=lambda t: 90 * t).yaw.keys(100).times == (0, 100)


def test_jumps_stay_sharp_between_samples():
    track = jetpy.Camera(yaw=lambda t: t + 50 * (t >= 1) - 90 * (t >= 1.505)).yaw.keys(3)
    assert [track(t) for t in (0.999, 1, 1.504, 1.506)] == pytest.approx([0.999, 51, 51.504, -38.494], abs=1e-3)


def test_steps_change_on_their_own_field():
    track = jetpy.Material(frame=lambda t: int(t * 10 + 1e-9)).frame.keys(2)
    assert [track(float(np.float32(field / 60))) for field in range(120)] == [field // 6 for field in range(120)]


def test_a_bad_sample_names_the_property_and_the_time():
    with pytest.raises(JetpyError, match=r"Camera\.yaw at 0\.5 s.*finite"):
        jetpy.Camera(yaw=lambda t: 0 if t < 0.5 else math.nan).yaw.keys(1)


@pytest.mark.parametrize("arguments", [({},), ([1, 2],), ({math.nan: 1},), ({0: 1}, "cubic"), ({0: 1}, "step", True)])
def test_bad_tracks_are_refused(arguments):
    with pytest.raises(JetpyError, match="Track"):
        Track(*arguments)
