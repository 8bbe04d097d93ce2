"""Motion blur smears what moves."""

import jetpy


def build():
    scene = jetpy.Scene(
        background=["#101828", "#283858"], duration=2, effects=[jetpy.MotionBlur(shutter=0.06, samples=16)]
    )
    scene.add(jetpy.sphere(0.6, material=jetpy.Material("ivory", shading="gouraud")))
    wheel = scene.add(jetpy.Group(rotation=jetpy.Track({0: (0, 0, 0), 2: (0, 0, 720)})))
    for index, color in enumerate(["tomato", "gold", "springgreen", "deepskyblue", "orchid"]):
        ball = jetpy.sphere(0.32, position=(1.4, 0, 0), material=jetpy.Material(color, shading="gouraud"))
        wheel.add(jetpy.Group(ball, rotation=(0, 0, 72 * index)))
    return scene
