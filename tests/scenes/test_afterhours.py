import numpy as np
import pytest

import jetpy

# The camera's orbit and the sculpture's turn both take 14 s, so times 14 s apart differ only in their stage.
ABOVE_CAPTIONS = np.s_[:290]


@pytest.fixture
def scene():
    return jetpy.load("afterhours")


def picture(scene, time, **settings):
    return np.asarray(jetpy.Renderer(scene, **settings).render(time), int)[ABOVE_CAPTIONS]


def test_the_camera_keeps_to_its_path(scene):
    path = np.array([scene.camera.position(time) for time in np.linspace(0, 14, 841)])
    np.testing.assert_allclose([path.min(0), path.max(0)], [(-360, 415, -1190), (360, 545, -1010)], atol=0.1)


def test_each_stage_adds_its_layer_on_time(scene):
    renderer = jetpy.Renderer(scene)

    def change_at(time):
        return np.abs(np.asarray(renderer.render(time), int) - renderer.render(time - 1e-4))[ABOVE_CAPTIONS].sum()

    assert min(map(change_at, (14, 21, 28, 35))) > 20 * max(map(change_at, (7, 17, 24, 31, 38))) + 1000


def test_the_last_stage_is_the_opening_again(scene):
    assert (picture(scene, 10) != picture(scene, 38)).any(axis=-1).mean() < 0.002


def test_the_floor_dims_the_reflections_under_it(scene):
    dimmed = picture(scene, 24)
    scene.find("floor").visible = False
    bare = picture(scene, 24)
    assert bare[230:].max() > dimmed[230:].max() + 80


def test_additive_light_only_brightens_and_is_warm_on_the_left_and_cool_on_the_right(scene):
    lit = picture(scene, 28)
    for node in scene.walk():
        if getattr(node, "name", "") in ("pool", "beam"):
            node.visible = False
    gain = lit - picture(scene, 28)
    assert gain.min() == 0
    left, right = gain[100:150, :240].max(axis=(0, 1)), gain[100:150, 240:].max(axis=(0, 1))
    assert left[0] >= 32 and left[0] > left[1] > left[2]
    assert right[2] >= 32 and right[2] > right[1] > right[0]


def test_halos_are_sprites_of_512_bytes_on_the_bulbs(scene):
    halos = [sprite for sprite in scene.children if getattr(sprite, "anchor", None)]
    assert [halo.texture.rgb565.nbytes for halo in halos] == [512, 512]
    renderer = jetpy.Renderer(scene)
    with_halos, triangles = np.asarray(renderer.render(36), int), renderer.stats.triangles
    for halo in halos:
        halo.visible = False
    rows, columns = np.nonzero((with_halos - renderer.render(36)).any(axis=-1))
    assert renderer.stats.triangles == triangles
    for side in (columns < 240, columns >= 240):
        assert 40 < np.ptp(columns[side]) < 64
        assert renderer.pick(round(columns[side].mean()), round(rows[side].mean())).node.name in ("bulb", "")


@pytest.mark.parametrize("profile", ["full", "s3"])
def test_threads_do_not_change_the_picture(scene, profile):
    np.testing.assert_array_equal(picture(scene, 5, profile=profile), picture(scene, 5, profile=profile, threads=3))
