"""Levels of detail: one sphere, drawn with fewer triangles the further off it is."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#101828", "#304060"], duration=6)
    scene.camera = jetpy.Camera(jetpy.Track({0: (0, 1, -4), 3: (0, 1, -2), 6: (0, 1, -4)}), pitch=10)
    lods = [(5, jetpy.sphere(0.7, 12)), (7.5, jetpy.sphere(0.7, 6)), (10, jetpy.octahedron(0.7))]
    ball = jetpy.sphere(0.7, 32, lods=lods, material=jetpy.Material("turquoise", shading="flat"))
    scene.add(ball.instance(position=(x, 0, z)) for x, z in ((-1.1, 0.3), (0.1, 2.2), (1.9, 4.6), (4.4, 7.5)))
    return scene
