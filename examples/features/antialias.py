"""Antialias softens the steps of hard edges."""

import jetpy


def build():
    scene = jetpy.Scene(background="#102030", duration=8, effects=[jetpy.Antialias()])
    wheel = scene.add(jetpy.Group(rotation=jetpy.Track({0: (0, 0, 0), 8: (0, 0, 30)})))
    spoke = jetpy.polygon([(0, 0), (-0.12, 1.8), (0.12, 1.8)])
    for angle in range(0, 360, 15):
        wheel.add(spoke.instance(rotation=(0, 0, angle), material=jetpy.Material("ivory" if angle % 30 else "coral")))
    return scene
