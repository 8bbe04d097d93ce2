"""Fades: blocks dissolve with distance, and the picture fades in from black."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#f0e0d0", "#80a0c0"], duration=4)
    scene.camera = jetpy.Camera(jetpy.Track({0: (0, 2.4, -4), 4: (0, 2.4, 0)}), pitch=18)
    block = jetpy.box(1, fade_out=(5, 17), material=jetpy.Material("crimson", shading="flat"))
    scene.add(block.instance(position=(x, 0, z)) for x in range(-7, 8, 2) for z in range(0, 20, 2))
    scene.add(jetpy.Fade(jetpy.Track({0: 255, 0.8: 0, 3.2: 0, 4: 255})))
    return scene
