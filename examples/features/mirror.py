"""A mirror under a translucent floor."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#080c18", "#182440"], duration=8)
    scene.camera = jetpy.Camera((0, 1.9, -5.4), look_at=(0, -0.1, 0))
    spin = jetpy.Track({0: (90, 0, 0), 8: (90, 360, 0)})
    things = [
        jetpy.torus(
            0.5,
            0.2,
            position=(0, 0.72, 0),
            rotation=spin,
            material=jetpy.Material("gold", shading="phong", specular=160, gloss=24),
        ),
        jetpy.cone(0.45, 1.2, position=(-1.5, 0.6, 0.2), material=jetpy.Material("tomato", shading="gouraud")),
        jetpy.box(
            0.8, position=(1.5, 0.4, -0.2), rotation=(0, 30, 0), material=jetpy.Material("turquoise", shading="flat")
        ),
    ]
    scene.add(things, jetpy.Mirror(things, size=(4.6, 5)))
    scene.add(jetpy.plane((4.6, 5), material=jetpy.Material("#384868", alpha=140)))
    return scene
