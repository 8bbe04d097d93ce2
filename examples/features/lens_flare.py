"""A lens flare, which goes out while a tower hides the sun."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#10204c", "#5868a0", "#e09060"], duration=8, canvas=(480, 320))
    scene.camera = jetpy.Camera(jetpy.Track({0: (0, 1, 0), 4: (5, 1, 0), 8: (0, 1, 0)}, ease="smooth"), pitch=-14)
    sun = scene.add(jetpy.sphere(2, position=(-32, 42, 100), material=jetpy.Material("ivory")))
    scene.add(jetpy.LensFlare(sun, size=170))
    stone = jetpy.Material("#303050", shading="flat")
    for x, height in ((-6, 3), (-3.5, 4.5), (-0.5, 8), (2.5, 4), (5, 5.5), (8, 3)):
        scene.add(jetpy.box((1.6, height + 2, 1.6), position=(x, height / 2 - 1, 13), material=stone))
    return scene
