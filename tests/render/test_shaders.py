import subprocess
import sys

import numpy as np
import pytest

import jetpy
from jetpy import shader
from jetpy.shader import DISCARD, Fragment, Vec3, f32, i32, spec
from tests.render.reference import channels, draw, rays, stage


def wall(function, **properties):
    return jetpy.quad((96, 64), position=(0, 0, 48), material=jetpy.Material(shader=function, **properties))


@spec
def report(pixel: Fragment) -> i32:
    """A different input on each band of rows."""
    values = pixel.x + 100 * pixel.y
    if pixel.y >= 48:
        values = pixel.color + i32(100.0 * pixel.time)
    elif pixel.y >= 32:
        values = i32(pixel.depth + 0.5) - 100 * i32(pixel.normal.z - 0.5)
    elif pixel.y >= 16:
        values = i32(96.0 * pixel.u) + 100 * i32(64.0 * pixel.v)
    return values


@pytest.mark.parametrize("profile", ["full", "s3"])
def test_a_fragment_describes_its_pixel(profile):
    lights = jetpy.AmbientLight("white")
    pixels = draw(stage(wall(report, color=1000, shading="phong"), lights), profile)
    y, x = np.indices((32, 96))
    assert np.array_equal(pixels[:32], (x & ~1 if profile == "s3" else x) + 100 * y)
    assert (pixels[32:48] == 148).all()
    assert (pixels[49::2] == 1050).all()


@spec
def porthole(pixel: Fragment) -> i32:
    return DISCARD if shader.length(Vec3(96.0 * pixel.u - 48.0, 64.0 * pixel.v - 32.0, 0.0)) < 20.0 else 1


def test_a_discarded_pixel_shows_what_is_behind():
    pixels = draw(stage(wall(porthole), jetpy.quad(999, position=(0, 0, 60), material=jetpy.Material(2))))
    assert np.array_equal(pixels == 2, np.linalg.norm(rays()[..., :2] * 48, axis=-1) < 20)


@spec
def round_trip(color: i32) -> i32:
    return shader.color_of(shader.channels_of(color))


def test_the_toolkit():
    assert all(hasattr(shader, name) for name in shader.__all__)
    assert shader.rgb(300, -5, 255) == 0xF81F
    assert all(round_trip(color) == color for color in range(0, 65536, 257))
    assert [channels(shader.mix_colors(0, 0xFFFF, share))[1] for share in (-1, 0.5, 1)] == [0, 31, 63]
    assert [shader.fract(-0.25), shader.smoothstep(2, 4, 3), shader.sqrt(-1)] == [0.75, 0.5, 0]
    assert shader.sqrt(2) == pytest.approx(2**0.5, rel=5e-6)
    assert shader.noise(3, -4) == shader.random(3, -4)
    assert np.mean([shader.random(x, 0) for x in range(1000)]) == pytest.approx(0.5, abs=0.03)


@spec
def takes_numbers(u: f32, v: f32) -> i32:
    return 0


@spec
def returns_a_float(pixel: Fragment) -> f32:
    return pixel.u


@spec
def calls_numpy(pixel: Fragment) -> i32:
    return i32(np.sin(pixel.u))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (takes_numbers, r"test_shaders.py:\d+.*def takes_numbers\(pixel: Fragment\) -> i32"),
        (returns_a_float, "returns a colour"),
        (calls_numpy, r"test_shaders.py:\d+.*np.sin"),
        (np.sin, "decorated with @jetpy.shader.spec"),
    ],
)
def test_a_wrong_shader_is_refused_at_its_own_line(function, message):
    with pytest.raises(jetpy.JetpyError, match=message):
        draw(stage(wall(function)))


SCRIPT = """
import jetpy
from jetpy.shader import Fragment, i32, spec
from palette import ink

@spec
def paint(pixel: Fragment) -> i32:
    return ink() + {}

print(jetpy.Renderer(jetpy.Scene(jetpy.quad(99, material=jetpy.Material(shader=paint)))).render().rgb565.max())
"""
PALETTE = """
from jetpy.shader import i32, spec

@spec
def ink() -> i32:
    return {}
"""


def test_edits_to_a_shader_or_its_callee_take_effect_on_the_next_run(tmp_path):
    for own, callee in ((1, 10), (2, 10), (2, 20)):
        (tmp_path / "scene.py").write_text(SCRIPT.format(own))
        (tmp_path / "palette.py").write_text(PALETTE.format(callee))
        assert int(subprocess.check_output([sys.executable, "scene.py"], cwd=tmp_path)) == own + callee


FLAG = (0xF800, 0x07E0, 0x001F)


@spec
def reads_past_a_table(pixel: Fragment) -> i32:
    return FLAG[(pixel.x - 40) * 10_000_000 + 1]


def test_a_table_gives_its_ends_for_an_index_outside_it():
    assert draw(stage(wall(reads_past_a_table)))[5].tolist() == [FLAG[0]] * 40 + [FLAG[1]] + [FLAG[2]] * 55


@spec
def mixes_types(pixel: Fragment) -> i32:
    return i32(pixel.x * 0.5)


def test_a_refusal_shows_the_authors_line_and_none_of_the_engines():
    with pytest.raises(jetpy.JetpyError, match=r"in mixes_types: .*\n +return i32\(pixel.x \* 0.5\)$"):
        draw(stage(wall(mixes_types)))
