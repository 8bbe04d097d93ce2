"""Wireframe: edges alone, and edges biased in front of a solid copy."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#06101c", "#0c2238"], duration=8, camera=jetpy.Camera((0, 0, -4)))
    spin = jetpy.Track({0: (-55, 0, 0), 8: (-55, 360, 0)})
    scene.add(
        jetpy.sphere(
            0.85, 14, position=(-1.1, 0, 0), rotation=spin, material=jetpy.Material("aqua", wireframe=True, cull="none")
        )
    )
    ring = jetpy.torus(
        0.65, 0.28, 16, 8, position=(1.05, 0, 0), rotation=spin, material=jetpy.Material("#802060", shading="flat")
    )
    scene.add(ring, ring.copy(material=jetpy.Material("pink", wireframe=True), bias=0.03))
    return scene
