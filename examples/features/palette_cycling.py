"""Palette cycling: the texels stand still while their colours rotate."""

import numpy as np
from PIL import Image

import jetpy


def build():
    y, x = np.mgrid[-1:1:256j, -1.5:1.5:384j]
    turns = 2.5 * np.hypot(x, y) + np.arctan2(y, x) * 3 / (2 * np.pi)
    image = Image.fromarray((turns % 1 * 64).astype(np.uint8) % 64)
    phases = np.linspace(0, 2 * np.pi, 64, endpoint=False)[:, None] + (0, 1.1, 2.4)
    image.putpalette((130 + 120 * np.cos(phases)).astype(np.uint8).tobytes())
    spiral = jetpy.Material(texture=jetpy.Texture.indexed(image, cycle=(64, 32)))
    return jetpy.Scene(jetpy.quad((5.8, 3.87), material=spiral), duration=2)
