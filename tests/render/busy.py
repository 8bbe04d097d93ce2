"""Scenes that use much of the engine at once."""

import numpy as np

import jetpy
from jetpy.shader import DISCARD, Fragment, fract, i32, mix_colors, noise, spec

EFFECTS = jetpy.Antialias(), jetpy.Bloom(), jetpy.Pixelate(3), jetpy.ChromaticAberration(), jetpy.MotionBlur(samples=3)


@spec
def lace(pixel: Fragment) -> i32:
    if fract(4.0 * pixel.u) < 0.2:
        return DISCARD
    return mix_colors(pixel.color, 0xF81F, noise(9.0 * pixel.u, 9.0 * pixel.v + pixel.time))


def materials():
    rng = np.random.default_rng(0)
    picture = jetpy.Texture.from_levels([rng.integers(0, 65536, (9, 13))], filter="bilinear")
    levels = [rng.integers(0, 256, (side, side)) for side in (40, 20, 10)]
    tiles = jetpy.Texture.from_levels(levels, rng.integers(0, 65536, 256), tiled=True, filter="three-point")
    return [
        jetpy.Material("gold", shading="phong", gloss=9, specular=200),
        jetpy.Material(texture=picture, shading="gouraud", cull="none"),
        jetpy.Material(texture=tiles, alpha=170),
        jetpy.Material("cyan", wireframe=True, blend="add"),
        jetpy.Material(shader=lace),
    ]


def busy_scene(effects=(), depth="buffer"):
    scene = jetpy.Scene(
        background=["navy", "salmon"], fog=jetpy.Fog(3, 30), duration=2, crt=40, effects=effects, depth=depth
    )
    scene.camera = jetpy.Camera(jetpy.Track({0: (0, 1, -5), 2: (1, 3, -1)}), look_at=(0, 0.5, 1))
    spin = jetpy.Track({0: (0, 0, 0), 2: (200, 300, 0)})
    rings = [
        jetpy.torus(0.7, 0.3, 12, 6, position=(index - 2, 1, index % 2), rotation=spin, material=material)
        for index, material in enumerate(materials())
    ]
    scene.add(rings, jetpy.Mirror(rings[:2], position=(0, 0.1, 0), size=(4, 4)), jetpy.PointLight(position=(0, 3, -2)))
    scene.add(jetpy.plane(30, position=(0, -1, -9), material=jetpy.Material("teal", water=60, alpha=180)))
    scene.add(jetpy.Emitter(count=40, velocity_spread=2), jetpy.Sprite2D(size=(30, 9), x=-4, y=20, alpha=99))
    return scene


def hostile_scene(seed, effects=()):
    """Degenerate, huge, tiny and off-screen triangles, many of them through the eye or the near plane."""
    rng = np.random.default_rng(seed)
    scene = jetpy.Scene(fog=jetpy.Fog(3, 30), crt=40, effects=effects)
    scene.camera = jetpy.Camera(fov=rng.choice([1, 60, 170]), near=rng.choice([None, 1e-6, 0.5]))
    for material in materials():
        vertices = rng.normal(size=(30, 3)) * 10.0 ** rng.choice([-30, -6, 0, 0, 0, 1, 4, 17], (30, rng.choice([1, 3])))
        vertices[rng.random((30, 3)) < 0.1] = 0
        uvs = rng.normal(size=(30, 2)) * 10.0 ** rng.choice([0, 0, 3, 9, 17], (30, 1))
        scale = rng.choice([1, 1, 1, 0, -1, 1e-18, 1e18], 3)
        mesh = scene.add(jetpy.Mesh(vertices, rng.integers(0, 30, (60, 3)), uvs=uvs, material=material, scale=scale))
        scene.add(jetpy.Mirror(mesh, position=rng.normal(size=3), size=(3, 3), scale=rng.choice([1, 1, 0])))
    scene.add(
        jetpy.PointLight(),
        jetpy.plane(1e6, rotation=rng.normal(size=3) * 50, position=(0, -1, 0), material=jetpy.Material(water=255)),
    )
    scene.add(jetpy.Emitter(count=50, velocity_spread=10.0 ** rng.integers(0, 9), width=rng.choice([2, 4096])))
    picture = jetpy.Texture.from_levels([np.ones((3, 5), int)])
    scene.add(
        jetpy.Sprite2D(picture, x=x, y=y, scale=rng.choice([1, 3, 256])) for x, y in rng.uniform(-300, 99, (3, 2))
    )
    return scene
