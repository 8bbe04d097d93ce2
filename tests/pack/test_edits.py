import gc
import random
import weakref

import pytest

import jetpy
from jetpy.pack.packer import pack_scene

EDITS = {
    "position": [(1, 2, 3), jetpy.Track({0: (0, 0, 0), 1: (1, 1, 1)})],
    "alpha": [255, 100, 7],
    "color": ["white", "red", (1, 2, 3)],
    "visible": [True, False],
    "scale": [2, 3],
    "x": [5, 9.5],
    "along": [0.5],
    "frame": [2],
    "yaw": [10, lambda t: t],
    "look_at": [None, (1, 1, 1)],
    "near": [None, 0.5],
    "uv_offset": [(0.5, 0.25)],
    "intensity": [9],
    "filter": ["nearest", "bilinear"],
    "group": [1, 2],
    "text": ["a", "bc"],
}


@pytest.mark.parametrize("seed", range(3))
def test_a_pack_kept_up_to_date_equals_a_fresh_one(busy_scene, assert_same_pack, seed):
    rng, pack, rewritten = random.Random(seed), pack_scene(busy_scene), 0
    for _ in range(60):
        materials = [item.material for item in busy_scene.walk() if getattr(item, "material", None)]
        textures = [material.texture for material in materials if material.texture]
        cameras = [busy_scene.camera, busy_scene.cuts[0].camera]
        item = rng.choice([*busy_scene.walk(), *materials, *textures, *cameras * 3])
        if item is busy_scene:
            item.camera = jetpy.Camera(yaw=rng.random())
        else:
            name = rng.choice([name for name in EDITS if hasattr(item, name)])
            setattr(item, name, rng.choice(EDITS[name]))
        before = {name: table.copy() for name, table in pack.tables.items()}
        records = pack.apply_changes()
        if records is None:
            pack = pack_scene(busy_scene)
            continue
        rewritten += 1
        for table, row in records:
            before[table][row] = pack.tables[table][row]
        assert all(table.tobytes() == pack.tables[name].tobytes() for name, table in before.items())
        assert_same_pack(pack, pack_scene(busy_scene))
    assert rewritten > 15


def test_every_pack_hears_of_an_edit_and_none_is_kept_alive():
    scene = jetpy.Scene(jetpy.box(), jetpy.box())
    packs = [pack_scene(scene), pack_scene(scene)]
    assert not packs[0].changes
    scene.children[1].position = (1, 0, 0)
    assert [pack.apply_changes() for pack in packs] == [[("nodes", 1)]] * 2
    assert not packs[0].changes
    changes = weakref.ref(packs.pop().changes)
    gc.collect()
    assert changes() is None


def test_a_new_camera_is_one_record_and_is_then_watched():
    scene = jetpy.Scene(jetpy.box())
    pack = pack_scene(scene)
    scene.camera = jetpy.Camera(yaw=5)
    assert pack.apply_changes() == [("cameras", 0)]
    scene.camera.yaw = 6
    assert pack.apply_changes() == [("cameras", 0)]
    assert pack.tables["cameras"]["yaw"][0] == 6


def test_a_structural_edit_asks_for_a_new_pack_until_it_gets_one():
    scene = jetpy.Scene()
    pack = pack_scene(scene)
    scene.add(jetpy.box())
    assert pack.apply_changes() is None
    assert pack.changes
    assert pack.apply_changes() is None
