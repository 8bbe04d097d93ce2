"""Depth bias: both decals lie in the floor's own plane, and only the right one is biased."""

import jetpy


def build():
    scene = jetpy.Scene(background="#101820", duration=12, canvas=(480, 320))
    scene.camera = jetpy.Camera((0, 3.2, -3.2), look_at=(0, 0, 0), roll=jetpy.Track({0: 4, 6: -4, 12: 4}))
    scene.add(jetpy.plane((4.1, 2.4), 3, material=jetpy.Material("slategray")))
    for x, bias in ((-1, 0), (1, 0.02)):
        scene.add(jetpy.disc(0.85, 9, position=(x, 0, 0), bias=bias, material=jetpy.Material("gold")))
        scene.add(jetpy.Text(f"bias={bias}", 240 + 110 * x, 30, align="center"))
    return scene
