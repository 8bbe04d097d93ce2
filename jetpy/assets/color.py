"""Colours: the one conversion between 8-bit RGB and RGB565, and the ways to spell a colour."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jetpy.errors import JetpyError

Color = str | int | Sequence[float]
"""A name or "#rrggbb", an (r, g, b) of 0..255, or one RGB565 integer."""

CHANNEL_MAXIMA = (31, 63, 31)


def to_rgb565(rgb: ArrayLike) -> NDArray[np.uint16]:
    """Round (..., 3) values of 0..255 to the nearest RGB565."""
    channels = np.asarray(rgb).astype(np.uint16)
    red, green, blue = ((channels[..., index] * top + 127) // 255 for index, top in enumerate(CHANNEL_MAXIMA))
    return np.asarray(red << 11 | green << 5 | blue, np.uint16)


def from_rgb565(pixels: ArrayLike) -> NDArray[np.uint8]:
    """Expand RGB565 to (..., 3) bytes, as floor(c * 255 / maximum). `to_rgb565` undoes it exactly."""
    return _expansion().take(np.asarray(pixels), axis=0)


@cache
def _expansion() -> NDArray[np.uint8]:
    pixel = np.arange(65536, dtype=np.int32)
    return (np.stack([pixel >> 11, pixel >> 5 & 63, pixel & 31], axis=-1) * 255 // CHANNEL_MAXIMA).astype(np.uint8)


def parse_color(color: Color) -> tuple[float, float, float]:
    """Any spelling of a colour as (r, g, b) in 0..255."""
    channels: ArrayLike = color
    try:
        if isinstance(color, str):
            from PIL import ImageColor

            channels = ImageColor.getrgb(color)
        elif isinstance(color, int | np.integer) and 0 <= color <= 0xFFFF:
            channels = from_rgb565(color)
        red, green, blue = (float(channel) for channel in np.asarray(channels))
    except (TypeError, ValueError):
        red = green = blue = -1
    if not all(0 <= channel <= 255 for channel in (red, green, blue)):
        raise JetpyError(f'{color!r} is not a colour: give a name, "#rrggbb", (r, g, b) in 0..255 or an RGB565 integer')
    return red, green, blue
