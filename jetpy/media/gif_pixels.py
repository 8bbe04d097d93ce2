"""Which of a GIF frame's pixels to draw, and in what colour."""

from jetpy.kernels.blending import blue_of, green_of, red_of
from jetpy.media.gif_palette import squared_length
from jetpy.spec import Array, i32, lanes, offset, spec, u8, u16


@spec
def choose_symbols(
    frame: Array[u16],
    previous: Array[u16],
    following: Array[u16],
    count: i32,
    lookup: Array[i32],
    colors: Array[i32],
    tolerance: i32,
    transparent: i32,
    shown: Array[u8],
    symbols: Array[u16],
) -> None:
    """Give each pixel its first and second choice of symbol. Drawing a pixel counts as an error of `tolerance`.

    The first is the best, over this frame and the next, of: the colour already `shown`, the pixel's own, and the one
    that it is about to need. A pixel that has not changed keeps its colour under either choice.

    Where an earlier passage drew the pixel, `shown` is `transparent`: its colour is not known here.
    """
    for i in lanes(0, count):
        pixel, coming, old = frame[i], following[i], shown[i]
        own, next_own = lookup[pixel], lookup[coming]
        redrawn = (next_own >> 16) + tolerance
        old_cost = cost(colors[old], pixel, coming, redrawn)
        own_cost = cost(colors[own & 255], pixel, coming, redrawn)
        early_cost = cost(colors[next_own & 255], pixel, coming, redrawn)
        entry = next_own & 255 | own << 8 if early_cost < own_cost else own
        is_near = (old != transparent) & (old_cost <= min(own_cost, early_cost) + tolerance)
        changed = transparent | entry << 8 if is_near else entry
        symbols[i] = transparent | old << 8 if pixel == previous[i] else changed


@spec
def draw(symbols: Array[u16], width: i32, height: i32, transparent: i32, shown: Array[u8], stride: i32) -> None:
    """Follow what a player does with an image."""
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
