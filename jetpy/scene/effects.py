"""Passes over the finished 3D picture. They run in the order of this file, however they are listed."""

from jetpy.scene import values
from jetpy.scene.properties import fixed
from jetpy.scene.scene import Effect


def _level(value: float) -> int:
    return round(values.level(value))


class Checkerboard(Effect):
    """The look of drawing alternate pixels: each of the rest is the mean of its old colour and its two neighbours."""


class Antialias(Effect):
    """Softens the pixels where brightness varies by more than `threshold`, 0..255."""

    threshold: int = fixed(_level, 24)


class Bloom(Effect):
    """Colours brighter than `threshold` glow by `strength`, both 0..255. `radius` is a share of the frame's height."""

    threshold: int = fixed(_level, 160)
    strength: int = fixed(_level, 80)
    radius: float = fixed(values.between(0.001, 0.5), 0.08)


class Pixelate(Effect):
    """Blocks of `size` pixels, on the scene's canvas if it has one, take the colour at their top left."""

    size: int = fixed(values.whole(1, 1024), 4)

    def __init__(self, size: int = 4) -> None:
        super().__init__(size=size)


class ChromaticAberration(Effect):
    """Red spreads outwards and blue inwards: at the frame's sides, by `shift` times its width."""

    shift: float = fixed(values.between(0, 0.1), 0.008)


class MotionBlur(Effect):
    """The mean of `samples` pictures over the last `shutter` seconds. On a board, of each field and the one before."""

    shutter: float = fixed(values.between(0, 10), 0.04)
    samples: int = fixed(values.whole(2, 32), 8)
