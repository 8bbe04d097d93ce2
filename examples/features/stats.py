"""The stats overlay. A board or a window fills in the timings; a saved frame only counts triangles."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#101820", "#283848"], duration=8, canvas=(480, 320))
    spin = jetpy.Track({0: (-50, 0, 0), 8: (-50, 360, 0)})
    scene.add(
        jetpy.torus(
            1.1, 0.45, position=(0.6, -0.1, 0), rotation=spin, material=jetpy.Material("orchid", shading="flat")
        )
    )
    scene.add(jetpy.StatsOverlay(size=15))
    return scene
