"""Pixelate coarsens the scene, and leaves sprites sharp."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#282060", "#e07060"], duration=8, canvas=(480, 320), effects=[jetpy.Pixelate(8)])
    spin = jetpy.Track({0: (-55, -20, 0), 8: (-55, 340, 0)})
    scene.add(
        jetpy.torus(
            1.1, 0.5, rotation=spin, material=jetpy.Material("springgreen", shading="phong", specular=200, gloss=16)
        )
    )
    scene.add(jetpy.Text("LEVEL 1", 14, 10, 20, bold=True))
    return scene
