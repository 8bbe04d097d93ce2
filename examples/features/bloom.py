"""Bloom makes bright colours glow."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#04040c", "#140c24"], duration=8, effects=[jetpy.Bloom(strength=200)])
    for radius, color, tilt in ((1.6, "#ff40a0", -65), (1.2, "#30d0ff", -110), (0.8, "#ffd040", -40)):
        spin = jetpy.Track({0: (tilt, tilt, 0), 8: (tilt, tilt + 360, 0)})
        scene.add(jetpy.torus(radius, 0.05, 48, 6, rotation=spin, material=jetpy.Material(color)))
    scene.add(jetpy.octahedron(0.3, material=jetpy.Material()))
    return scene
