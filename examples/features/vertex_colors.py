"""Vertex colours, blended across faces, and one colour to a face."""

import jetpy


def build():
    scene = jetpy.Scene(background=["#20242c", "#0c0e12"], duration=8, camera=jetpy.Camera((0, 0, -4)))
    spin = jetpy.Track({0: (-25, -10, 0), 8: (-25, 350, 0)})
    cube = scene.add(jetpy.box(1.2, position=(-1.05, 0, 0), rotation=spin, material=jetpy.Material()))
    cube.colors = (cube.vertices > 0) * 255
    ball = scene.add(
        jetpy.sphere(0.85, 10, position=(1.1, 0, 0), rotation=spin, material=jetpy.Material(shading="flat"))
    )
    ball.face_colors = [["tomato", "ivory", "gold", "teal"][face // 2 % 4] for face in range(len(ball.faces))]
    return scene
