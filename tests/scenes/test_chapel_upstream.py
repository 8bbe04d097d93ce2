import numpy as np
import pytest
from jetpy_scenes.chapel import tour, upstream

import jetpy


@pytest.fixture
def checkout(shared_data, monkeypatch, tmp_path):
    """Lambert's geometry, with plain images so that no palette is fitted, and a cache of its own."""
    pytest.importorskip("blender_asset_tracer")
    monkeypatch.setattr(upstream, "read_image", lambda folder, material: np.zeros((16, 16, 3), np.uint8))
    monkeypatch.setattr(jetpy, "cache_folder", lambda name: tmp_path / name)
    return shared_data / "n64brew2023"


def test_the_tour_rests_on_its_stops_and_loops():
    camera = tour.stage().camera
    assert (camera.position(49), camera.yaw(49), camera.pitch(49), camera.fov(49)) == ((0, 5.2, 1.1), 0, -6, 76)
    assert camera.position(2) == pytest.approx((0, 2.2 + 0.2 * 0.15625, -12.5 + 6.5 * 0.15625))
    assert camera.yaw(87) == 290
    assert camera.position(98) == camera.position(8)


def test_the_original_is_converted_once(checkout, monkeypatch):
    jetpy.load("chapel", upstream=checkout)
    monkeypatch.setattr(upstream, "read_surfaces", None)
    meshes = jetpy.load("chapel", upstream=checkout).children
    assert len(meshes) == 108
    assert sum(len(mesh.faces) for mesh in meshes) == 325
    assert len({mesh.material for mesh in meshes}) == 18
    vertices = np.concatenate([mesh.vertices for mesh in meshes]).round(3)
    assert [vertices.min(axis=0).tolist(), vertices.max(axis=0).tolist()] == [[-5.5, 0, -15], [5.5, 11, 3.5]]


def test_a_damaged_or_unwritable_cache_is_passed_over(checkout, tmp_path, monkeypatch):
    upstream.load(checkout)
    next(tmp_path.glob("chapel/*.jetpack")).write_bytes(b"JETPACK")
    assert len(upstream.load(checkout).children) == 108
    (tmp_path / "file").touch()
    monkeypatch.setattr(jetpy, "cache_folder", lambda name: tmp_path / "file" / name)
    assert len(upstream.load(checkout).children) == 108


def numbered(checkout):
    scene = upstream.load(checkout)
    for number, mesh in enumerate(scene.children, 1):
        mesh.material = jetpy.Material(number)
    return scene


def test_no_background_shows_between_surfaces(checkout):
    renderer = jetpy.Renderer(numbered(checkout))
    assert all(renderer.render(time=field / 60).rgb565.all() for field in range(60 * tour.DURATION))


def test_painter_order_shows_the_surfaces_that_a_depth_buffer_does(checkout, monkeypatch):
    monkeypatch.setattr(upstream, "OVERLAP_METRES", 0)
    scene = numbered(checkout)
    painter, buffer = jetpy.Renderer(scene), jetpy.Renderer(scene.copy(depth="buffer"))
    for time in np.arange(0, tour.DURATION, 0.25):
        shown = painter.render(time=time).rgb565
        # A pixel centre can fall on the very line where two surfaces meet.
        assert np.count_nonzero(shown != buffer.render(time=time).rgb565) <= 1, time


def test_a_wrong_folder_or_file_is_named(tmp_path):
    with pytest.raises(jetpy.JetpyError, match="not a checkout"):
        upstream.load(tmp_path)
    (tmp_path / "test.blend").write_text("version https://git-lfs.github.com/spec/v1")
    pytest.importorskip("blender_asset_tracer")
    with pytest.raises(jetpy.JetpyError, match=r"test\.blend as a Blender"):
        upstream.read_surfaces(tmp_path / "test.blend")
