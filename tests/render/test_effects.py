import numpy as np
import pytest

import jetpy
from tests.render.reference import SIZE, TOPS, channels, draw, stage

NOISE = np.random.default_rng(0).integers(0, 65536, SIZE[::-1])


def showing(pixels, *effects, **properties):
    material = jetpy.Material(texture=jetpy.Texture.from_levels([pixels]))
    return stage(jetpy.quad(SIZE, position=(0, 0, 48), material=material), effects=effects, **properties)


def moving(*effects):
    """A white bar that crosses two pixels in a 60th of a second."""
    bar = jetpy.quad((20, 99), position=jetpy.Track({0: (-60, 0, 48), 1: (60, 0, 48)}), material=jetpy.Material())
    return stage(bar, effects=effects)


@pytest.mark.parametrize("profile", ["full", "s3", "hd"])
def test_a_plain_dim_picture_is_left_as_it_is(profile):
    effects = [jetpy.Antialias(), jetpy.Bloom(), jetpy.Pixelate(), jetpy.ChromaticAberration(), jetpy.MotionBlur()]
    assert (draw(stage(background=0x5A4B, effects=effects), profile) == 0x5A4B).all()


def test_antialias():
    padded = np.pad(channels(NOISE), ((1, 1), (1, 1), (0, 0)), "edge")
    cross = np.array([padded[1:-1, 1:-1], padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])
    edges = np.ptp(cross.sum(axis=-1), axis=0) > 50
    expected = np.where(edges[..., None], (3 * cross[0] + cross.sum(axis=0) + 4) // 8, cross[0])
    assert 0.2 < edges.mean() < 0.8
    assert np.array_equal(channels(draw(showing(NOISE, jetpy.Antialias(threshold=102)))), expected)


@pytest.mark.parametrize("profile", ["full", "s3", "hd"])
def test_bloom_spreads_a_bright_colour_evenly(profile):
    pixels = np.zeros(SIZE[::-1], int)
    pixels[24:40, 40:56] = 0x07E0
    pixels[:6, :6] = 0x7800
    change = channels(draw(showing(pixels, jetpy.Bloom(strength=64, radius=0.28)), profile)) - channels(pixels)
    assert not change[..., ::2].any()
    glow = change[..., 1]
    assert glow.min() == 0
    assert not glow[:, :16].any()
    assert 15 < glow[32, 39] < 32
    assert glow[32, 39] > glow[32, 34] > glow[32, 28]
    for mirrored in (glow[::-1], glow[:, ::-1]):
        assert np.abs(glow - mirrored).max() <= (3 if profile == "s3" else 1)


def test_bloom_adds_as_much_as_it_is_told():
    glowing = draw(stage(background=(255, 0, 66), effects=[jetpy.Bloom(strength=128)]))
    assert channels(glowing).mean(axis=(0, 1)) == pytest.approx([31, 0, 3 * 8], abs=0.7)


@pytest.mark.parametrize("size", [1, 4, 7, 200])
def test_pixelate(size):
    y, x = np.indices(NOISE.shape) // size * size
    assert np.array_equal(draw(showing(NOISE, jetpy.Pixelate(size))), NOISE[y, x])
    assert np.array_equal(draw(showing(NOISE, jetpy.Pixelate(2 * size), canvas=(192, 128))), NOISE[y, x])


def test_pixelated_fields_have_the_same_blocks():
    y, x = np.indices(NOISE.shape)
    assert np.array_equal(draw(showing(NOISE, jetpy.Pixelate(6)), "s3"), NOISE[y // 6 * 6 + y % 2, x // 6 * 6])


def test_chromatic_aberration():
    found = channels(draw(showing(NOISE, jetpy.ChromaticAberration(shift=0.05))))
    x = np.arange(96)
    for channel, stretch in enumerate((0.9, 1, 1.1)):
        expected = [np.interp((x - 47.5) * stretch + 47.5, x, row) for row in channels(NOISE)[..., channel]]
        assert np.abs(found[..., channel] - expected).max() <= 1


@pytest.mark.parametrize("samples", [2, 5, 32])
def test_motion_blur_is_the_mean_over_the_shutter(samples):
    sharp = jetpy.Renderer(moving(), SIZE)
    total = sum(channels(sharp.render(time).rgb565) for time in np.linspace(0.4, 0.5, samples))
    blurred = draw(moving(jetpy.MotionBlur(shutter=0.1, samples=samples)))
    assert np.array_equal(channels(blurred), (total + samples // 2) // samples)


def test_motion_blur_on_a_board_mixes_each_field_with_the_one_before():
    fields = channels(draw(moving(), "s3"))
    assert np.array_equal(channels(draw(moving(jetpy.MotionBlur()), "s3"))[1], (fields[0] + fields[1] + 1) // 2)


def test_motion_blur_does_not_reach_across_a_cut():
    scene = stage(effects=[jetpy.MotionBlur(shutter=1)], duration=2)
    scene.cut(0.4, 1, background="white")
    assert (draw(scene, time=0.5) == 0xFFFF).all()
    assert not draw(scene, time=1.1).any()


def test_checkerboard():
    now, before = (channels(draw(moving(), time=time)) for time in (0.5, 0.5 - 1 / 60))
    filled = (before + np.roll(now, 1, axis=1) + np.roll(now, -1, axis=1) + 1) // 3
    gaps = np.indices(NOISE.shape).sum(axis=0)[..., None] % 2
    assert np.array_equal(channels(draw(moving(jetpy.Checkerboard()))), np.where(gaps, filled, now))


def test_the_order_is_jets_and_sprites_come_last():
    scene = showing(NOISE, jetpy.Pixelate(3), jetpy.Antialias(), crt=100)
    scene.add(jetpy.Sprite2D(size=(2, 2), x=4, y=4, alpha=128))
    expected = channels(draw(showing(NOISE, jetpy.Antialias())))
    expected[1::2] = (expected[1::2] * 155 + 127) // 255
    expected = expected[tuple(np.indices(NOISE.shape) // 3 * 3)]
    expected[4:6, 4:6] = (TOPS * 128 + expected[4:6, 4:6] * 127) // 255
    assert np.array_equal(channels(draw(scene)), expected)


def test_effects_are_saved_with_a_scene(tmp_path):
    scene = showing(NOISE, jetpy.Pixelate(5), jetpy.Bloom(threshold=1, radius=0.2))
    jetpy.write_scene(scene, tmp_path / "glow.jetpack")
    assert np.array_equal(draw(jetpy.load(tmp_path / "glow.jetpack")), draw(scene))


def test_what_cannot_combine_is_refused_by_name():
    with pytest.raises(jetpy.JetpyError, match="Checkerboard cannot be used with the s3 profile"):
        draw(stage(effects=[jetpy.Checkerboard()]), "s3")
    with pytest.raises(jetpy.JetpyError, match="Bloom twice"):
        draw(stage(effects=[jetpy.Bloom(), jetpy.Bloom()]))
    with pytest.raises(jetpy.JetpyError, match="0 to 255"):
        jetpy.Bloom(strength=0.5)
