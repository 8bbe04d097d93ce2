"""Checkerboard rendering: alternate pixels lag a 60th of a second, which shows on fast edges."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#182030", "#384860"], duration=2, effects=[jetpy.Checkerboard()])
    spin = jetpy.Track({0: (25, 30, 15), 2: (25, 30, 1095)})
    scene.add(jetpy.box((3.2, 0.8, 0.8), rotation=spin, material=jetpy.Material("gold", shading="flat")))
    return scene
