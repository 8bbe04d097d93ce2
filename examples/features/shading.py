"""Flat, Gouraud and Phong shading of one coarse sphere."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#283040", "#0c0e14"], canvas=(480, 320), camera=jetpy.Camera((0, 0, -10), fov=30))
    for index, shading in enumerate(["flat", "gouraud", "phong"]):
        material = jetpy.Material("#e05a30", shading=shading, specular=170, gloss=30 if shading == "phong" else 0)
        scene.add(jetpy.sphere(0.78, 16, position=(1.72 * (index - 1), 0.1, 0), material=material))
        scene.add(jetpy.Text(shading, 86 + 154 * index, 240, align="center"))
    return scene
