"""Cel shading, outlined by a larger black copy that shows only its back faces."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#7cc8f0", "#f4f0d8"], duration=8, camera=jetpy.Camera((0, 0, -4)))
    scene.add(jetpy.AmbientLight((120, 110, 130)), jetpy.DirectionalLight())
    ink = jetpy.Material("black", cull="front")
    ring = scene.add(jetpy.Group(position=(-0.75, 0, 0), rotation=jetpy.Track({0: (-60, -70, 0), 8: (-60, 290, 0)})))
    ring.add(jetpy.torus(0.75, 0.33, 48, 24, material=jetpy.Material("hotpink", cel=6)))
    ring.add(jetpy.torus(0.75, 0.36, 48, 24, material=ink))
    ball = scene.add(jetpy.sphere(0.62, 40, position=(1.25, 0, 0), material=jetpy.Material("gold", cel=6)))
    scene.add(ball.copy(scale=1.045, material=ink))
    return scene
