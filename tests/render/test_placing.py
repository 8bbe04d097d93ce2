"""Transforms, cameras, mirrors, water, billboards, levels of detail, particles and anchored sprites."""

import numpy as np
import pytest

import jetpy
from tests.render.reference import FOCAL, HEIGHT, SIZE, WIDTH, channels, draw, numbered, rays, stage, sure_faces

both_profiles = pytest.mark.parametrize("profile", ["full", "s3"])
SHARDS = np.random.default_rng(0).uniform(-1, 1, (8, 3, 3))


def turned(x, y, z):
    """About X, then Y, then Z. Positive X turns +Y to +Z, positive Y +Z to +X, and positive Z +X to +Y."""
    matrix = np.eye(3)
    for degrees, (start, end) in ((x, (1, 2)), (y, (2, 0)), (z, (0, 1))):
        step = np.eye(3)
        step[start, start] = step[end, end] = np.cos(np.radians(degrees))
        step[end, start] = np.sin(np.radians(degrees))
        step[start, end] = -step[end, start]
        matrix = step @ matrix
    return matrix


def assert_shows(pixels, triangles, profile="full"):
    face, sure = sure_faces(triangles, profile)
    assert (face >= 0).mean() > 0.01
    assert np.array_equal(pixels[sure], face[sure] + 1)


def test_nested_transforms_and_the_camera():
    rng = np.random.default_rng(1)
    for _ in range(6):
        inner, outer, (pitch, yaw, roll) = rng.uniform(-180, 180, (3, 3))
        scale, shift, place = rng.uniform(0.5, 1.5, 3), rng.uniform(-0.5, 0.5, 3), rng.uniform(-9, 9, 3)
        world = ((SHARDS * scale) @ turned(*inner).T + shift) @ turned(*outer).T * 2 + place
        view = turned(pitch, yaw, 0) @ turned(0, 0, roll)
        eye = place - 5 * view[:, 2]
        mesh = numbered(SHARDS, scale=scale, rotation=inner, position=shift)
        scene = stage(jetpy.Group(mesh, rotation=outer, scale=2, position=place))
        for aim in ({"yaw": yaw, "pitch": pitch}, {"look_at": place})[: 1 + (abs(pitch) < 90)]:
            scene.camera = jetpy.Camera(eye, roll=roll, fov=90, **aim)
            assert_shows(draw(scene), (world - eye) @ view)


@both_profiles
@pytest.mark.parametrize("scale", [1e-9, 1e-4, 1e5, 1e12])
def test_any_unit_of_length_gives_the_same_picture(profile, scale):
    def picture(unit, baked):
        ball = jetpy.sphere(material=jetpy.Material("gold", shading="phong", gloss=8, specular=90))
        ground = jetpy.plane(30, position=(0, -1, 0), material=jetpy.Material(texture=jetpy.Texture(np.eye(2))))
        for mesh in (ball, ground):
            mesh.update(**{"vertices": mesh.vertices * unit} if baked else {"scale": unit})
            mesh.position = np.multiply(mesh.position, unit)
        camera = jetpy.Camera(np.array([0.3, 1, -2]) * unit, look_at=(0, 0, 0))
        lamp = jetpy.PointLight(position=np.array([1, 1, -1]) * unit, range=5 * unit)
        mirror = jetpy.Mirror(ball, position=(0, -0.5 * unit, 0), size=(2 * unit, 2 * unit))
        scene = stage(ball, ground, lamp, mirror, camera=camera, fog=jetpy.Fog(unit, 20 * unit, "gray"))
        return np.asarray(jetpy.Frame(draw(scene, profile)), int)

    for baked in (False, True):
        assert (np.abs(picture(scale, baked) - picture(1, baked)) > 9).mean() < 0.002


@both_profiles
@pytest.mark.parametrize("depth", ["buffer", "painter"])
def test_a_mirror_shows_the_reflection_inside_its_edges_only(profile, depth):
    triangles = SHARDS * (2, 0.5, 0) + (0, 0.3, 4) + np.arange(8)[:, None, None] * (0, 0, 0.1)
    mesh = numbered(triangles)
    scene = stage(mesh, jetpy.Mirror(mesh, position=(0.5, -1, 2), size=(1.6, 1)), depth=depth)
    face, sure = sure_faces(triangles, profile)
    image, sure_image = sure_faces(triangles * (1, -1, 1) - (0, 2, 0), profile)
    directions = rays(profile)
    x, _, z = np.moveaxis(directions / -directions[..., 1:2], -1, 0)
    margin = np.minimum(0.8 - abs(x - 0.5), 0.5 - abs(z - 2))
    assert ((image >= 0) & (margin > 0)).sum() > 20
    assert ((image >= 0) & (margin < 0)).sum() > 20
    sure &= sure_image & (abs(margin) > 0.005)
    expected = np.where((face < 0) & (margin > 0), image, face) + 1
    assert np.array_equal(draw(scene, profile)[sure], expected[sure])


def test_a_reflection_keeps_its_front_faces_and_stays_behind_the_glass():
    card = jetpy.quad((1, 2), position=(0, 0.5, 4), material=jetpy.Material(7))
    column = draw(stage(card, jetpy.Mirror(card, position=(0, -1, 0))))[:, 48]
    assert np.flatnonzero(column).tolist() == [*range(14, 38), *range(50, 64)]
    # What is sunk below the mirror must not come up through it.
    sunk = card.copy(position=(0, -2, 4))
    assert np.array_equal(draw(stage(sunk, jetpy.Mirror(sunk, position=(0, -0.5, 0)))), draw(stage(sunk)))


@pytest.mark.parametrize("shading", ["gouraud", "phong"])
def test_a_reflection_is_lit_as_its_subject_is(shading):
    card = jetpy.quad((4, 2), position=(0, 0, 4), material=jetpy.Material(shading=shading))
    lamp = jetpy.PointLight(position=(1, 0.5, 3), range=4)
    pixels = channels(draw(stage(card, lamp, jetpy.Mirror(card, position=(0, -1, 0)))))
    assert np.ptp(pixels[20:44, 24:72]) > 15
    assert np.abs(pixels[44:64] - pixels[43:23:-1]).max() <= (1 if shading == "phong" else 2)


def test_still_water_reflects_the_rows_above_it():
    def lake(alpha):
        water = jetpy.plane(4000, position=(0, -1, 0), material=jetpy.Material(0, water=0, alpha=alpha))
        return draw(stage(numbered(SHARDS + np.array([0, 0.9, 2])), water, background=["red", "blue"]))

    pixels = lake(255)
    assert np.array_equal(pixels[32:56], jetpy.blend(pixels[31:7:-1], 0, "alpha256", 255))
    assert not lake(0)[32:].any()


def test_a_billboard_faces_the_camera():
    card = jetpy.quad((2, 1), billboard=True, material=jetpy.Material(texture=jetpy.Texture.from_levels([[[1, 2]]])))
    renderer = jetpy.Renderer(stage(card), SIZE)
    for yaw in (0, 70, 180, 250):
        pixels = renderer.render(camera=jetpy.Camera(turned(0, yaw, 0) @ (0, 0, -4), yaw=yaw, fov=90)).rgb565
        assert np.array_equal(pixels[26:38, 36:60], np.repeat([[1, 2]] * 12, 12, axis=1))
        assert np.count_nonzero(pixels) == 12 * 24


def test_levels_of_detail_change_with_distance_except_in_hd():
    levels = [(3, jetpy.plane(2, 2)), (6, None)]
    ground = jetpy.plane(2, 3, lods=levels, material=jetpy.Material(cull="none"))

    def triangles(distance, profile):
        renderer = jetpy.Renderer(stage(ground.copy(position=(0, 0, distance), rotation=(90, 0, 0))), SIZE, profile)
        renderer.render()
        return renderer.stats.triangles

    assert [triangles(distance, "full") for distance in (2.9, 3.1, 6.1)] == [18, 8, 0]
    assert triangles(6.1, "hd") == 18


def test_a_particle_falls_along_a_parabola():
    spark = jetpy.Emitter(count=1, life=2, velocity=(2, 3, 0), gravity=5, streak=0, width=3, position=(-1, 0, 4))
    for time in (0.1, 0.6, 1.2):
        y, x = np.argwhere(draw(stage(spark), time=time)).mean(axis=0) + 0.5
        expected = np.array([-1 + 2 * time, -3 * time + 2.5 * time**2]) * FOCAL / 4 + (WIDTH / 2, HEIGHT / 2)
        assert np.allclose((x, y), expected, atol=1.5)


@both_profiles
def test_an_anchored_sprite_follows_its_node_until_that_is_hidden(profile):
    sun = jetpy.Group(position=(2, 1, 4))
    mark = jetpy.Sprite2D(size=(4, 4), anchor=sun, occlude=True)
    scene = stage(sun, mark, mark.copy(along=2), jetpy.quad(99, position=(0, 0, 9), material=jetpy.Material(0)))
    pixels = draw(scene, profile)
    assert pixels[18:22, 70:74].all()
    assert pixels[42:46, 22:26].all()
    assert np.count_nonzero(pixels) == 32
    scene.add(jetpy.quad(0.5, position=(1, 0.5, 2), material=jetpy.Material(0)))
    assert not draw(scene, profile).any()


def test_tracks_cuts_and_looping():
    card = jetpy.quad(9, position=(0, 0, 1), material=jetpy.Material(jetpy.Track({0: (0, 0, 0), 2: (0, 0, 255)})))
    scene = stage(card, duration=4)
    scene.cut(2, 3, camera=jetpy.Camera(yaw=180), background=500)
    renderer = jetpy.Renderer(scene, SIZE)
    assert [renderer.render(time).rgb565[0, 0] for time in (0, 0.5, 2, 2.99, 3, 4, 4.5)] == [0, 8, 500, 500, 31, 31, 8]
