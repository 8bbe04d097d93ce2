"""Which of a GIF frame's pixels to draw, and in what colour."""

import numpy as np
from numpy.typing import NDArray

from jetpy.kernels.blending import blue_of, green_of, red_of
from jetpy.media.gif_palette import Palette, squared_length
from jetpy.spec import Array, i32, lanes, offset, spec, u8, u16


class Screen:
    """What a player shows as one passage's frames are drawn over each other."""

    def __init__(self, palette: Palette, frames: NDArray[np.uint16], tolerance: int) -> None:
        self.transparent = len(palette.colors)
        self._palette, self._tolerance, self._last = palette, tolerance, frames[-1]
        self._colors = np.pad(palette.colors, ((0, 1), (0, 1))).view("<i4")
        # An earlier passage's colours are not known here, and are marked as transparent.
        self._shown = np.full(self._last.shape, self.transparent, np.uint8)
        self._entries = palette.firsts.take(frames[0])
        self._symbols = np.empty(self._last.shape, np.uint16)

    def changes(
        self, previous: NDArray[np.uint16], frame: NDArray[np.uint16], following: NDArray[np.uint16]
    ) -> tuple[int, int, NDArray[np.uint16]]:
        """The left, top and symbols of the smallest image that brings on this frame. Frames must come in order."""
        tables = self._palette.firsts, self._palette.seconds, self._colors
        state = self._shown, self._entries, self._symbols
        choose_symbols(
            previous, frame, following, self._last, frame.size, *tables, self._tolerance, self.transparent, *state
        )
        drawn = self._symbols.astype(np.uint8) != self.transparent
        rows, columns = np.flatnonzero(drawn.any(axis=1)), np.flatnonzero(drawn.any(axis=0))
        top, bottom, left, right = (rows[0], rows[-1], columns[0], columns[-1]) if len(rows) else (0, 0, 0, 0)
        return left, top, np.ascontiguousarray(self._symbols[top : bottom + 1, left : right + 1])

    def draw(self, left: int, top: int, image: NDArray[np.uint16]) -> None:
        height, width, stride = len(image), len(image[0]), len(self._shown[0])
        draw_over(image, height, width, self.transparent, self._shown.reshape(-1)[top * stride + left :], stride)


@spec
def choose_symbols(
    previous: Array[u16],
    frame: Array[u16],
    following: Array[u16],
    last: Array[u16],
    count: i32,
    firsts: Array[i32],
    seconds: Array[u8],
    colors: Array[i32],
    tolerance: i32,
    transparent: i32,
    shown: Array[u8],
    entries: Array[i32],
    symbols: Array[u16],
) -> None:
    """Give each pixel its first and second choice of symbol. Drawing a pixel counts as an error of `tolerance`.

    The first is the best, over this frame and the next, of: the colour already `shown`, the pixel's own, and the one
    that it is about to need. A pixel that has not changed keeps its colour under either choice. So one that seems to
    be coming to rest, as in the passage's `last` frame, must take its own, or it would leave a ghost. `entries` carries
    the look-ups in `firsts` over to the next frame.
    """
    for i in lanes(0, count):
        pixel, coming, old = frame[i], following[i], shown[i]
        own, early = entries[i], firsts[coming]
        entries[i] = early
        redrawn = color_error(coming, early) + tolerance
        old_cost = cost(colors[old], pixel, coming, redrawn)
        own_cost, early_cost = cost(own, pixel, coming, redrawn), cost(early, pixel, coming, redrawn)
        own_index, early_index, second = own >> 24 & 255, early >> 24 & 255, seconds[pixel]
        fresh = early_index | own_index << 8 if early_cost < own_cost else own_index | second << 8
        is_near = (old != transparent) & (old_cost <= min(own_cost, early_cost) + tolerance)
        changed = transparent | fresh << 8 if is_near else fresh
        settled = transparent | old << 8 if old == own_index else own_index * 0x101
        changed = settled if (pixel == coming) & (pixel == last[i]) else changed
        symbols[i] = transparent | old << 8 if pixel == previous[i] else changed


@spec
def draw_over(symbols: Array[u16], height: i32, width: i32, transparent: i32, shown: Array[u8], stride: i32) -> None:
    for y in range(height):
        source, row = offset(symbols, y * width), offset(shown, y * stride)
        for x in lanes(0, width):
            old, symbol = row[x], source[x] & 255
            row[x] = old if symbol == transparent else symbol


@spec(inline=True)
def cost(color: i32, pixel: i32, coming: i32, redrawn: i32) -> i32:
    """The error of showing a colour now, and then of keeping it or drawing again."""
    return color_error(pixel, color) + min(color_error(coming, color), redrawn)


@spec(inline=True)
def color_error(pixel: i32, entry: i32) -> i32:
    # c * 255 // 31 and c * 255 // 63, without the divisions.
    red, green, blue = red_of(pixel) * 1053 >> 7, green_of(pixel) * 4145 >> 10, blue_of(pixel) * 1053 >> 7
    return squared_length(red - (entry & 255), green - (entry >> 8 & 255), blue - (entry >> 16 & 255))
