"""Chromatic aberration parts red from blue towards the sides."""

import jetpy


def build():
    scene = jetpy.Scene(background="#101014", duration=4, effects=[jetpy.ChromaticAberration(shift=0.01)])
    block = jetpy.box(
        0.5, rotation=jetpy.Track({0: (30, 0, 0), 4: (30, 90, 0)}), material=jetpy.Material(shading="flat")
    )
    scene.add(block.instance(position=(x, y, 0)) for x in (-2.2, -1.1, 0, 1.1, 2.2) for y in (-1.1, 0, 1.1))
    return scene
