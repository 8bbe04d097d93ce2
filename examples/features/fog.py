"""Fog: a colonnade fades into the sky behind it."""

import numpy as np

import jetpy


def build():
    scene = jetpy.Scene(background=["#6c7c9c", "#e8d4c0", "#e8d4c0"], fog=jetpy.Fog(3, 30), duration=3)
    scene.camera = jetpy.Camera(jetpy.Track({0: (0.5, 1.3, 0), 3: (0.5, 1.3, 3)}), fov=70)
    tiles = jetpy.Texture(np.array([[50, 120], [120, 50]], np.uint8))
    scene.add(jetpy.plane(90, repeat=45, material=jetpy.Material("wheat", texture=tiles)))
    column = jetpy.cylinder(0.3, 4, 12, material=jetpy.Material("#b06040", shading="gouraud"))
    scene.add(column.instance(position=(x, 2, z)) for x in (-2, 2) for z in range(3, 39, 3))
    return scene
