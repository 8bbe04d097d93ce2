"""GIF: a palette for each passage of about two seconds, and only the pixels that change enough to matter.

A pixel that does not change is never drawn again, even by a new passage, so still areas cannot flicker.
"""

import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from jetpy.kernels.blending import blue_of, green_of, red_of
from jetpy.media.film import Batch, Film
from jetpy.media.gif_palette import fit_palette, squared_length
from jetpy.media.lzw import Compressor
from jetpy.spec import Array, i32, lanes, spec, u8, u16

PASSAGE_PIXELS = 6_000_000
LARGE_PASSAGE_PIXELS = 24_000_000
PASSAGE_FRAMES = (8, 40)
MIN_DELAY = 2
"""Hundredths of a second. Browsers slow a shorter one down to 10."""
MAX_BIT_PRICE = {"normal": 50, "high": 0}
"""The squared error, summed over a pixel's channels, that may be accepted to save one bit."""
KEPT_PIXEL_BITS = 2.0
"""About what leaving a pixel as it is saves."""

UNKNOWN = -1
LOOP_FOR_EVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
HAS_COLOR_TABLE = 0x80
DRAW_OVER, HAS_TRANSPARENCY = 0x04, 0x01
TRAILER = b"\x3b"


def write(film: Film, path: Path) -> None:
    delays = np.maximum(film.timeline.delays(100), MIN_DELAY).tolist()
    fewest, most = PASSAGE_FRAMES
    length = min(most, max(film.frames_in(PASSAGE_PIXELS), min(fewest, film.frames_in(LARGE_PASSAGE_PIXELS))))
    with path.open("wb") as file:
        file.write(b"GIF89a" + struct.pack("<HHBBB", *film.renderer.size, 0x70, 0, 0) + LOOP_FOR_EVER)
        film.stream(lambda batch: encode_passage(batch, delays, film.quality), file.write, length, look_back=True)
        file.write(TRAILER)


def encode_passage(batch: Batch, delays: Sequence[int], quality: str) -> bytes:
    _, height, width = batch.frames.shape
    pixels = width * height
    palette = fit_palette(batch.frames, MAX_BIT_PRICE[quality])
    transparent = len(palette.colors)
    index_bits = transparent.bit_length()
    descriptor = b"," + struct.pack("<HHHHB", 0, 0, width, height, HAS_COLOR_TABLE | index_bits - 1)
    descriptor += palette.colors.tobytes().ljust(3 << index_bits, b"\0")
    tolerance = round(KEPT_PIXEL_BITS * palette.bit_price)
    compressor = Compressor(pixels)
    shown, symbols = np.full(pixels, UNKNOWN, np.int32), np.empty(pixels, np.uint8)
    previous = ~batch.frames[0] if batch.before is None else batch.before
    parts = []
    for number, frame in zip(batch.numbers, batch.frames, strict=True):
        choose_symbols(
            frame.reshape(-1), previous.reshape(-1), pixels, palette.lookup, tolerance, transparent, shown, symbols
        )
        flags = DRAW_OVER | (HAS_TRANSPARENCY if number else 0)
        control = b"\x21\xf9\x04" + struct.pack("<BHBB", flags, delays[number], transparent, 0)
        parts += [control, descriptor, compressor.compress(symbols)]
        previous = frame
    return b"".join(parts)


@spec
def choose_symbols(
    frame: Array[u16],
    previous: Array[u16],
    count: i32,
    lookup: Array[i32],
    tolerance: i32,
    transparent: i32,
    shown: Array[i32],
    symbols: Array[u8],
) -> None:
    """Map pixels to the palette, or to `transparent` where what is `shown` is at most `tolerance` worse."""
    for i in lanes(0, count):
        pixel = frame[i]
        entry, old = lookup[pixel], shown[i]
        is_near = (old != UNKNOWN) & (color_error(pixel, old) <= color_error(pixel, entry) + tolerance)
        keep = is_near | (pixel == previous[i])
        shown[i] = old if keep else entry
        symbols[i] = transparent if keep else entry >> 24 & 255


@spec(inline=True)
def color_error(pixel: i32, entry: i32) -> i32:
    # c * 255 // 31 and c * 255 // 63, without the divisions.
    red, green, blue = red_of(pixel) * 1053 >> 7, green_of(pixel) * 4145 >> 10, blue_of(pixel) * 1053 >> 7
    return squared_length(red - (entry & 255), green - (entry >> 8 & 255), blue - (entry >> 16 & 255))
