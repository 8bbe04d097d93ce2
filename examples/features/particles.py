"""Particles: additive sparks and a fountain."""

import jetpy


def build():
    scene = jetpy.Scene(background=["black", "#141428"], duration=6, canvas=(480, 320))
    scene.camera = jetpy.Camera((0, 1.6, -6), look_at=(0, 1.3, 0))
    sparks = jetpy.Emitter(
        count=500, life=1.2, velocity=(0, 3, 0), velocity_spread=(1.4, 2, 1.4), gravity=5, streak=0.06
    )
    scene.add(
        sparks.update(
            position=(-1.4, 0.4, 0), color="lightyellow", end_color="orangered", material=jetpy.Material(blend="add")
        )
    )
    spray = jetpy.Emitter(count=700, life=1.5, velocity=(0, 7, 0), velocity_spread=0.55, gravity=9, width=3)
    scene.add(
        spray.update(position=(1.6, 0, 0), color="white", end_color="dodgerblue", material=jetpy.Material(alpha=190))
    )
    scene.add(jetpy.cone(0.25, 0.5, position=(x, y, 0)) for x, y in ((-1.4, 0.15), (1.6, -0.2)))
    return scene
