"""One palette for a passage of a GIF, fitted for both error and file size.

This is k-means with a price on rare colours (entropy-constrained quantisation): a pixel takes a common colour, which
LZW writes in few bits, unless a rarer one is better by more than its extra bits are worth.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jetpy.assets.color import from_rgb565
from jetpy.spec import Array, dot_pairs, f32, float_bits, i32, lanes, offset, spec, u8, u16

COLORS = 255
"""One index is left to mean transparent."""
SAMPLE_STEP = 13
ROUNDS = 6
BIT_PRICE = 2.5
"""The squared error worth one bit, as a multiple of the plain fit's mean. It is nothing where that fit is exact."""
MAX_BITS = 12
"""No pixel costs more than one whole LZW code."""
GROUP = 64
NEVER = 1 << 21
"""A penalty above any squared distance between colours."""


@dataclass(frozen=True)
class Palette:
    colors: NDArray[np.uint8]
    """(count, 3), with at most COLORS."""
    lookup: NDArray[np.int32]
    """For each RGB565 colour in the passage, the bytes red, green, blue and index of its entry."""
    bit_price: float


def fit_palette(frames: NDArray[np.uint16], max_bit_price: float) -> Palette:
    """A passage with at most 255 colours keeps them exactly."""
    seen, samples = np.zeros(65536, np.uint8), np.zeros(65536, np.int32)
    count_colors(frames.reshape(-1), frames.size, seen, samples)
    used = np.flatnonzero(seen)
    rgb = from_rgb565(used).astype(np.int32)
    weights = (samples[used] * SAMPLE_STEP + 1).astype(np.float32)
    red_green, blue = rgb[:, 0] | rgb[:, 1] << 16, rgb[:, 2].copy()
    count = len(used)

    seeds, errors = np.zeros(COLORS, np.int32), np.full(count, NEVER, np.int32)
    choose_seeds(red_green, blue, weights, count, errors, np.empty(GROUP, np.int32), seeds)
    bit_price = min(max_bit_price, BIT_PRICE * float(errors @ weights / weights.sum()))

    colors, penalties = rgb[seeds], np.zeros(COLORS, np.int32)
    chosen, sums = np.empty(count, np.int32), np.empty(4 * COLORS, np.float32)
    for _ in range(ROUNDS):
        choose_entries(red_green, blue, count, colors.reshape(-1), penalties, np.empty(3 * COLORS, np.int32), chosen)
        sum_members(rgb.reshape(-1), weights, count, chosen, sums)
        totals, members = sums.reshape(COLORS, 4)[:, :3], np.maximum(sums[3::4], 1)
        colors = np.rint(totals / members[:, None]).astype(np.int32)
        penalties = np.where(
            sums[3::4] > 0, bit_price * np.minimum(np.log2(members.sum() / members), MAX_BITS), NEVER
        ).astype(np.int32)

    in_use = sums[3::4] > 0
    entries = np.column_stack([colors, np.cumsum(in_use) - 1]).astype(np.uint8)
    lookup = np.zeros(65536, np.int32)
    lookup[used] = entries.view("<i4")[chosen, 0]
    return Palette(entries[in_use, :3], lookup, bit_price)


@spec
def count_colors(pixels: Array[u16], count: i32, seen: Array[u8], samples: Array[i32]) -> None:
    """Mark every colour, but count only a sample: marking is a store, while counting waits on the last count."""
    whole = count - count % SAMPLE_STEP
    for start in range(0, whole, SAMPLE_STEP):
        run = offset(pixels, start)
        samples[run[0]] += 1
        for i in range(SAMPLE_STEP):
            seen[run[i]] = 1
    for i in range(whole, count):
        seen[pixels[i]] = 1


@spec
def choose_seeds(
    red_green: Array[i32],
    blue: Array[i32],
    weights: Array[f32],
    count: i32,
    errors: Array[i32],
    worst: Array[i32],
    seeds: Array[i32],
) -> None:
    """Add, each time, the colour that costs most so far. Leaves each colour's squared distance in `errors`."""
    seed = 0
    for entry in range(COLORS):
        seeds[entry] = seed
        seed_red, seed_green, seed_blue = red_green[seed] & 255, red_green[seed] >> 16, blue[seed]
        for lane in lanes(0, GROUP):
            worst[lane] = 0
        for start in range(0, count, GROUP):
            for lane in lanes(0, min(GROUP, count - start)):
                i = start + lane
                error = squared_length(
                    (red_green[i] & 255) - seed_red, (red_green[i] >> 16) - seed_green, blue[i] - seed_blue
                )
                error = min(error, errors[i])
                errors[i] = error
                # Positive floats order as their bits do, and the top 16 are enough to rank by.
                worst[lane] = max(worst[lane], float_bits(f32(error) * weights[i]) & -65536 | i)
        highest = 0
        for lane in range(GROUP):
            highest = max(highest, worst[lane])
        seed = highest & 65535


@spec(inline=True)
def squared_length(red: i32, green: i32, blue: i32) -> i32:
    return red * red + green * green + blue * blue


@spec
def choose_entries(
    red_green: Array[i32],
    blue: Array[i32],
    count: i32,
    colors: Array[i32],
    penalties: Array[i32],
    terms: Array[i32],
    chosen: Array[i32],
) -> None:
    """For each colour x, the entry c with the least |x - c|^2 + penalty, so the least |c|^2 + penalty - 2 x.c.

    That score is scaled by 256 to make room for the entry's number; -2 x.c * 256 is (16 x).(-32 c), in 16-bit pairs.
    """
    for entry in range(COLORS):
        red, green, entry_blue = colors[3 * entry], colors[3 * entry + 1], colors[3 * entry + 2]
        terms[3 * entry] = (squared_length(red, green, entry_blue) + penalties[entry]) << 8 | entry
        terms[3 * entry + 1] = -32 * red & 65535 | -32 * green << 16
        terms[3 * entry + 2] = -32 * entry_blue & 65535
    for i in lanes(0, count):
        first, second = red_green[i] << 4, blue[i] << 4
        best = 0x7FFFFFFF
        for at in range(0, 3 * COLORS, 3):
            best = min(best, terms[at] + dot_pairs(first, terms[at + 1]) + dot_pairs(second, terms[at + 2]))
        chosen[i] = best & 255


@spec
def sum_members(rgb: Array[i32], weights: Array[f32], count: i32, chosen: Array[i32], sums: Array[f32]) -> None:
    """Each entry's weighted red, green and blue, and its weight."""
    for at in lanes(0, 4 * COLORS):
        sums[at] = 0.0
    for i in range(count):
        entry = offset(sums, 4 * chosen[i])
        for channel in range(3):
            entry[channel] += weights[i] * f32(rgb[3 * i + channel])
        entry[3] += weights[i]
