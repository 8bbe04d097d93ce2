"""Billboards: flat, colour-keyed trees that turn to face a circling camera."""

import numpy as np
from PIL import Image, ImageDraw

import jetpy


def tree():
    image = Image.new("RGBA", (64, 96))
    draw = ImageDraw.Draw(image)
    draw.rectangle((28, 70, 35, 95), "saddlebrown")
    for top, reach, color in ((34, 31, "#185830"), (16, 24, "#20703c"), (0, 16, "#309050")):
        draw.polygon([(32, top), (32 + reach, top + reach + 14), (32 - reach, top + reach + 14)], color)
    return jetpy.Texture(image, address="clamp")


def build():
    scene = jetpy.Scene(background=["#5898e0", "#e0f0f8", "#e0f0f8"], duration=12)
    pivot = scene.add(jetpy.Group(rotation=jetpy.Track({0: (0, 0, 0), 12: (0, 360, 0)})))
    scene.camera = jetpy.Camera((0, 2.5, -9), look_at=(0, 1, 0), parent=pivot)
    scene.add(jetpy.disc(30, 48, material=jetpy.Material("#88b058")))
    card = jetpy.quad((1.4, 2.1), billboard=True, material=jetpy.Material(texture=tree()))
    scene.add(card.instance(position=(x, 1.05, z)) for x, z in np.random.default_rng(4).uniform(-4.5, 4.5, (24, 2)))
    return scene
