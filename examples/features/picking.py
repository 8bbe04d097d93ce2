"""Picking: the block under the cross is found, named and painted."""

import jetpy

X, Y = 290, 150


def build():
    scene = jetpy.Scene(background="#141c28", canvas=(480, 320), camera=jetpy.Camera((3, 4.5, -6), look_at=(0, 0, 0)))
    block = jetpy.box(0.8, material=jetpy.Material("lightsteelblue", shading="flat"))
    scene.add(block.instance(position=(x, 0, z), name=f"block {x}, {z}") for x in range(-2, 3) for z in range(-2, 3))

    renderer = jetpy.Renderer(scene, scene.canvas)
    renderer.render()
    hit = renderer.pick(X, Y)
    hit.node.material = jetpy.Material("orange", shading="flat")
    scene.add(jetpy.Text(f"{hit.node.name}: face {hit.face}, depth {hit.depth:.2f}", 12, 10))
    scene.add(jetpy.Sprite2D(size=(16, 2), x=X - 8, y=Y - 1), jetpy.Sprite2D(size=(2, 16), x=X - 1, y=Y - 8))
    return scene
