"""An environment map: chrome that reflects a panorama."""

import numpy as np

import jetpy


def panorama():
    heights = [0, 0.35, 0.5, 0.51, 0.7, 1]
    colors = [(20, 50, 140), (110, 170, 240), (255, 245, 225), (70, 40, 25), (190, 120, 60), (240, 200, 140)]
    v, u = np.mgrid[0:1:128j, 0:1:256j]
    hills = v + 0.02 * np.sin(6 * np.pi * u) + 0.01 * np.sin(22 * np.pi * u)
    return np.dstack([np.interp(hills, heights, channel) for channel in np.transpose(colors)]).astype(np.uint8)


def build():
    scene = jetpy.Scene(background=["#182848", "#382820"], duration=8, camera=jetpy.Camera((0, 0.4, -4), pitch=6))
    chrome = jetpy.Material(texture=jetpy.Texture(panorama(), filter="bilinear"), environment=True)
    spin = jetpy.Track({0: (-60, -20, 0), 8: (-60, 340, 0)})
    scene.add(jetpy.torus(0.7, 0.32, 64, 32, position=(-0.9, 0, 0), rotation=spin, material=chrome))
    scene.add(jetpy.sphere(0.75, 48, position=(1.15, 0, 0), material=chrome))
    return scene
