"""Point lights: three coloured lamps circle a sphere."""

import jetpy


def build():
    scene = jetpy.Scene(duration=6, camera=jetpy.Camera((0, 2.6, -4.2), look_at=(0, 0.5, 0)))
    chalk = jetpy.Material(shading="phong", specular=120, gloss=40)
    scene.add(jetpy.plane(12, material=chalk), jetpy.sphere(0.7, 32, position=(0, 0.7, 0), material=chalk))
    scene.add(jetpy.AmbientLight((14, 14, 22)))
    for index, color in enumerate(["#ff5030", "#30ff70", "#4070ff"]):
        arm = scene.add(jetpy.Group(rotation=jetpy.Track({0: (0, 120 * index, 0), 6: (0, 120 * index + 360, 0)})))
        lamp = arm.add(jetpy.PointLight(color=color, position=(0.8, 1.5, 1.4), range=4.5))
        lamp.add(jetpy.sphere(0.06, 10, material=jetpy.Material(color)))
    return scene
