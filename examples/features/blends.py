"""Six blend modes: one orange disc over the same stripes."""

import numpy as np

import jetpy

MODES = ["replace", "add", "subtract", "multiply", "average", "xor"]


def build():
    scene = jetpy.Scene(canvas=(480, 320))
    stripes = np.array([[(20, 30, 70), (30, 120, 200), (235, 235, 235), (40, 150, 120)]], np.uint8)
    wall = jetpy.Material(texture=jetpy.Texture(stripes))
    scene.add(jetpy.quad((6, 4), repeat=(7, 1), position=(0, 0, 0.1), material=wall))
    scene.add(jetpy.Sprite2D(size=(480, 26), y=y, color="black", alpha=200) for y in (130, 290))
    for index, mode in enumerate(MODES):
        row, column = divmod(index, 3)
        place = (1.92 * (column - 1), 1.14 - 1.92 * row, 0)
        scene.add(
            jetpy.disc(
                0.68, 48, position=place, rotation=(-90, 0, 0), material=jetpy.Material("darkorange", blend=mode)
            )
        )
        scene.add(jetpy.Text(mode, 80 + 160 * column, 133 + 160 * row, align="center", bold=True))
    return scene
