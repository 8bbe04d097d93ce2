"""Text and numbers, over the picture and inside the 3D scene."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#0c1018", "#203040"], duration=4, canvas=(480, 320))
    speed = jetpy.Track({0: 60, 4: 172})
    scene.add(
        jetpy.Text("NIGHT RUN", 16, 12, 26, bold=True, tracking=3), jetpy.Text("Lap 2 of 3", 16, 46, color="skyblue")
    )
    scene.add(
        jetpy.Number(speed, x=420, y=262, size=44, align="right", bold=True, color="gold"), jetpy.Text("km/h", 426, 286)
    )
    panel = scene.add(jetpy.box((3.1, 1.7, 0.4), rotation=(8, 28, 0), material=jetpy.Material("gray", shading="flat")))
    digits = jetpy.Texture.digits(64, color="lime", filter="bilinear")
    for x, place in ((-0.9, 100), (0, 10), (0.9, 1)):
        face = jetpy.Material(texture=digits, frame=jetpy.digit(speed, place, leading_zeros=True))
        panel.add(jetpy.quad((0.9, 1.4), position=(x, 0, -0.21), material=face))
    return scene
