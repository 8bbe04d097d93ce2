"""Water ripples a reflection of the picture above it."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#28306c", "#d06878", "#ffc880", "#ffc880"], duration=6)
    scene.camera = jetpy.Camera((0, 1, -12), pitch=-1)
    scene.add(jetpy.sphere(4, position=(4, 9, 50), material=jetpy.Material("lightyellow")))
    rock = jetpy.Material("#584070", shading="flat")
    for x, height in ((-17, 9), (-9, 12), (-3, 6), (11, 7), (18, 10)):
        scene.add(jetpy.cone(7, height, 6, position=(x, height / 2, 30), material=rock))
    scene.add(jetpy.plane((80, 42), position=(0, 0, 9), material=jetpy.Material("#103860", water=22, alpha=170)))
    return scene
