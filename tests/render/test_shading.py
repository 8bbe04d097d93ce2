"""Light, fog, blends and fades, against their formulas."""

import numpy as np
import pytest

import jetpy
from tests.render.reference import TOPS, cast, channels, draw, from_screen, rays, soup, stage

both_profiles = pytest.mark.parametrize("profile", ["full", "s3"])
BLENDS = {
    "replace": lambda source, under: source + 0 * under,
    "add": lambda source, under: np.minimum(source + under, TOPS),
    "subtract": lambda source, under: np.maximum(under - source, 0),
    "multiply": lambda source, under: np.floor(source * under / TOPS + 0.5).astype(int),
    "average": lambda source, under: (source + under) // 2,
    "xor": np.bitwise_xor,
}


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def wall(material, depth=2.0, **properties):
    return jetpy.quad(2 * depth, position=(0, 0, depth), material=material, **properties)


def under_light(color, light, specular=0.0):
    """Jet's rule: a light of 1 shows the colour, and more moves it towards white."""
    light = np.minimum(light, 1 + specular)
    return np.where(light <= 1, color * light, color + (1 - color) * (light - 1))


@both_profiles
@pytest.mark.parametrize("shading", ["gouraud", "phong"])
@pytest.mark.parametrize("textured", [False, True])
def test_jets_lighting_formula(profile, shading, textured):
    rng = np.random.default_rng(0)
    for _ in range(25):
        texel = int(rng.integers(65536))
        color = channels(texel) / TOPS
        ambient, (intensity, diffuse, specular) = rng.integers(0, 120, 3), rng.integers(60, 256, 3)
        azimuth, elevation = rng.uniform(-170, -10), rng.uniform(-60, 60)
        gloss = int(rng.choice([0, 5, 16])) if shading == "phong" else 0
        normal = unit(rng.uniform((-1, -1, -1), (1, 1, -0.3)))
        surface = {"texture": jetpy.Texture.from_levels([[[texel]]])} if textured else {"color": texel}
        material = jetpy.Material(shading=shading, diffuse=diffuse, specular=specular, gloss=gloss, **surface)
        sun = jetpy.DirectionalLight(azimuth=azimuth, elevation=elevation, intensity=intensity)
        scene = stage(wall(material).update(normals=[normal] * 4), sun, jetpy.AmbientLight(ambient))

        turn, rise = np.radians([azimuth, elevation])
        towards = np.array([np.cos(rise) * np.cos(turn), np.sin(rise), np.cos(rise) * np.sin(turn)])
        intensity, diffuse, specular = intensity / 255, diffuse / 255, specular / 255
        lambert = max(normal @ towards, 0) ** 2 * intensity
        broad = 0 if gloss else lambert * intensity * specular * normal[2] ** 2
        expected = under_light(color, lambert * diffuse + broad + ambient / 255, specular)
        if gloss and lambert:
            expected += max(normal @ unit(towards - (0, 0, 1)), 0) ** gloss * specular * intensity
        assert np.abs(channels(draw(scene, profile)) - np.minimum(expected, 1) * TOPS).max() <= 1.3


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
def test_each_side_of_a_face_has_its_own_light(shading):
    lights = [jetpy.DirectionalLight(azimuth=-90, elevation=0), jetpy.AmbientLight("black")]
    for rotation in ((0, 0, 0), (0, 180, 0)):
        sheet = wall(jetpy.Material(shading=shading, cull="none"), rotation=rotation)
        assert (draw(stage(sheet, lights)) == 0xFFFF).all()


def test_normals_stay_square_to_a_stretched_surface():
    slope = jetpy.Group(jetpy.quad(4, rotation=(0, 45, 0), material=jetpy.Material(shading="flat")))
    slope.update(scale=(2, 1, 1), position=(0, 0, 3))
    scene = stage(slope, jetpy.DirectionalLight(azimuth=-90, elevation=0), jetpy.AmbientLight("black"))
    assert np.abs(channels(draw(scene)[32, 48]) - 0.8 * TOPS).max() <= 0.6


@both_profiles
def test_a_point_light_falls_off_over_its_range(profile):
    lamp = jetpy.PointLight(position=(0.5, 0.2, 1), range=2.5, color=(255, 128, 255))
    scene = stage(wall(jetpy.Material(shading="phong")), lamp, jetpy.AmbientLight("black"))
    towards = lamp.position - 2 * rays(profile)
    reach = np.maximum(1 - (towards**2).sum(axis=-1) / 2.5**2, 0) ** 2
    expected = (unit(towards)[..., 2] ** 2 * reach)[..., None] * lamp.color / 255
    assert np.abs(channels(draw(scene, profile)) - expected * TOPS).max() <= 0.8


def test_cel_shading_has_steps_of_brightness():
    ball = jetpy.sphere(1, 48, position=(0, 0, 2), material=jetpy.Material(cel=6))
    scene = stage(ball, jetpy.DirectionalLight(), jetpy.AmbientLight("black"))
    assert np.unique(channels(draw(scene))[..., 1]).tolist() == [0, 16, 32, 47]


@both_profiles
def test_vertex_colours_blend_across_the_screen(profile):
    corners = from_screen([[(2, 2), (94, 10), (30, 62)]])
    colors = np.array([(255, 0, 40), (0, 255, 0), (30, 60, 255)])
    pixels = draw(stage(soup(corners, colors=colors, material=jetpy.Material())), profile)
    hits = cast(corners, rays(profile))
    inside = hits.weights.min(axis=-1) > 0.01
    assert np.abs(channels(pixels) - hits.blend([colors]) / 255 * TOPS)[inside].max() <= 0.6


@both_profiles
@pytest.mark.parametrize("turn", [0, 90])
def test_fog_is_linear_in_depth(profile, turn):
    ground = jetpy.plane(200, position=(0, -1, 0), material=jetpy.Material("red"))
    scene = stage(jetpy.Group(ground, rotation=(0, 0, turn)), fog=jetpy.Fog(2, 12, "blue"))
    directions = rays(profile)
    descent = directions[..., 0] if turn else -directions[..., 1]
    share = np.clip((1 / descent - 2) / 10, 0, 1)
    error = np.abs(channels(draw(scene, profile)) - np.dstack([1 - share, 0 * share, share]) * TOPS)
    assert error[descent > 0.03].max() <= 2


def test_fog_without_a_colour_fades_to_the_sky_and_added_light_to_nothing():
    sky = {"background": ["navy", "orange"], "fog": jetpy.Fog(1, 2)}
    for blend in BLENDS:
        assert np.array_equal(draw(stage(wall(jetpy.Material("teal", blend=blend), 3), **sky)), draw(stage(**sky))), (
            blend
        )
    assert (draw(stage(wall(jetpy.Material(5, fog=False), 3), **sky)) == 5).all()


@pytest.mark.parametrize("mode", BLENDS)
def test_blends_on_arrays_and_triangles(mode):
    source, under = np.random.default_rng(0).integers(0, 65536, (2, 64, 96))
    full = BLENDS[mode](channels(source), channels(under))
    partial = (full * 100 + channels(under) * 156) // 256
    if mode == "add":
        partial = np.minimum(channels(under) + channels(source) * 101 // 256, TOPS)
    for alpha, expected in ((255, full), (100, partial), (0, channels(under))):
        assert np.array_equal(channels(jetpy.blend(source, under, mode, alpha)), expected)
        top = jetpy.Material(texture=jetpy.Texture.from_levels([source]), blend=mode, alpha=alpha)
        ground = jetpy.Material(texture=jetpy.Texture.from_levels([under]))
        cards = [jetpy.quad((96, 64), position=(0, 0, 48), material=each, layer="overlay") for each in (ground, top)]
        assert np.array_equal(channels(draw(stage(cards))), expected)


def test_blend_takes_frames_colours_and_an_alpha_a_pixel():
    frame = jetpy.Frame(np.zeros((1, 3), np.uint16))
    assert jetpy.blend("blue", frame, "alpha255", [0, 128, 255]).tolist() == [[0, 15, 31]]
    assert not frame.rgb565.any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 0, "screen"), "unknown blend mode"),
        ((0, 0, "add", 0.5), "alpha must be whole numbers from 0 to 255"),
        ((0, 0, "add", 256), "runs from 256"),
        ((-1, 0, "add"), "source"),
        ((0, np.zeros((2, 2, 3), np.uint8), "add"), "not bytes"),
        (([1, 2], [1, 2, 3], "add"), "do not broadcast"),
    ],
)
def test_blend_refuses(arguments, message):
    with pytest.raises(jetpy.JetpyError, match=message):
        jetpy.blend(*arguments)


@both_profiles
def test_added_light_only_brightens(profile):
    rng = np.random.default_rng(1)
    scene = stage(jetpy.sphere(2, position=(0, 0, 5)), background=["teal", "orange"], fog=jetpy.Fog(2, 9))
    before = channels(draw(scene, profile))
    for alpha in (255, 90):
        glow = jetpy.Material(blend="add", alpha=alpha, cull="none")
        scene.add(soup(rng.uniform(-5, 9, (60, 3)), colors=rng.integers(0, 60, (60, 3)), material=glow))
    scene.add(jetpy.Emitter(position=(0, 0, 2), velocity_spread=1, material=jetpy.Material(blend="add")))
    change = channels(draw(scene, profile)) - before
    assert change.min() == 0
    assert change.any(axis=-1).mean() > 0.3


@both_profiles
def test_noise_alpha_draws_its_share_of_pixels(profile):
    for alpha in (0, 30, 128, 250):
        drawn = draw(stage(wall(jetpy.Material(alpha=alpha, alpha_mode="noise"))), profile) != 0
        assert drawn.mean() == pytest.approx(alpha / 255, abs=0.025)


def test_objects_fade_in_and_out_with_distance():
    for distance, share in ((1, 0), (2.5, 0.25), (5, 1), (7, 0.5), (9, 0)):
        pixels = draw(stage(wall(jetpy.Material(), distance, fade_in=(2, 4), fade_out=(6, 8))))
        assert np.abs(channels(pixels) - share * TOPS).max() <= 1
