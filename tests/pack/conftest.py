import math

import numpy as np
import pytest

import jetpy


@pytest.fixture
def busy_scene():
    """Some of everything that a scene can hold."""
    rng = np.random.default_rng(1)
    image = rng.integers(0, 256, (40, 48, 3), np.uint8)
    scene = jetpy.Scene(
        depth="painter",
        duration=4,
        background=["navy", "black"],
        fog=jetpy.Fog(5, 50, "gray"),
        highlights=[(1, 2)],
        controller=jetpy.Controller(bounds=[((-1, 0, -1), (1, 2, 1))], floor=((0, 0), (1, 1))),
    )
    textures = [
        jetpy.Texture(rng.integers(0, 256, (8, 8, 4), np.uint8), mipmaps=True, filter="bilinear"),
        jetpy.Texture.from_levels([image[..., 0] % 7], range(7), cycle=(7, 3)),
        jetpy.Texture.from_levels([image[..., 0], image[::2, ::2, 0]], range(256), tiled=True, filter="cached"),
    ]
    crates = [
        scene.add(jetpy.box(material=jetpy.Material(texture=texture), position=(index - 1, 0, 0), group=-index))
        for index, texture in enumerate(textures)
    ]
    glass = jetpy.Material(jetpy.Track({0: "red", 2: "blue"}, loop=3), shading="flat", alpha=128)
    ball = jetpy.sphere(segments=6, material=glass, lods=[(5, jetpy.octahedron()), (9, None)], name="ball")
    scene.add(jetpy.Group(ball, ball.instance(position=(0, 1, 0)), rotation=lambda t: (0, 30 * math.sin(t), 0)))
    scene.add(jetpy.Mesh.merge([jetpy.quad(material=jetpy.Material(name)) for name in ("red", "green")]))
    scene.add(jetpy.AmbientLight((1, 0, 1), intensity=1))
    scene.add(jetpy.PointLight(position=(0, 3, 0), range=9), jetpy.Text("Hello", 40, 4, align="center"))
    cut = scene.cut(1, 3, camera=jetpy.Camera((0, 1, -3), look_at=(0, 0, 0), parent=ball), background="teal")
    cut.add(jetpy.Mirror(crates, position=(0, -1, 0), size=(4, 4)), jetpy.Emitter(count=9, gravity=1))
    cut.add(jetpy.Number(jetpy.Track({0: 70, 2: 88}), x=9), jetpy.LensFlare(ball), jetpy.StatsOverlay())
    cut.add(jetpy.Fade(lambda t: 255 * (1 - t)), jetpy.Sprite2D(textures[1]), jetpy.Sprite2D(mask=image[..., 1]))
    return scene


@pytest.fixture
def assert_same_pack():
    def check(first, second):
        assert first.variants == second.variants
        for name, table in first.tables.items():
            assert table.tobytes() == second.tables[name].tobytes(), name

    return check
