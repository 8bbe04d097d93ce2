"""Half alpha three ways: blended, screen-door and noise."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#182038", "#402848"], duration=4, canvas=(480, 320))
    scene.camera = jetpy.Camera((0, 0, -10), fov=30)
    scene.add(jetpy.box((6, 0.25, 0.1), position=(0, y, 1), material=jetpy.Material("tomato")) for y in (-0.2, 0.45))
    for index, mode in enumerate(["blend", "screen-door", "noise"]):
        glass = jetpy.Material("aquamarine", shading="gouraud", alpha=140, alpha_mode=mode)
        scene.add(jetpy.sphere(0.78, position=(1.72 * (index - 1), 0.1, 0), material=glass))
        scene.add(jetpy.Text(mode, 86 + 154 * index, 240, align="center"))
    return scene
