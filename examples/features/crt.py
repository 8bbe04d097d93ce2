"""CRT gain darkens every other row."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#3020a0", "#f05090", "#ffc060"], duration=8, crt=110)
    spin = jetpy.Track({0: (-20, 10, 0), 8: (-20, 190, 0)})
    scene.add(jetpy.octahedron(1.6, rotation=spin, material=jetpy.Material("aqua", shading="flat", specular=120)))
    return scene
