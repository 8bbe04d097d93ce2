"""Filtering a page of the hot cache.

Bilinear filtering is exact in integers, so it can be done across and then down with the very same result. Each row of
texels is then read and filtered across once, however many rows of the page lie on it.
"""

from jetpy.kernels.blending import blue_of, green_of, pack565, red_of
from jetpy.kernels.samplers import JET_SHIFT, PAGE_SIDE, UV_BITS, Sampler, hot_index, texel
from jetpy.kernels.variant import Storage
from jetpy.spec import Array, i32, lanes, offset, spec, u16

# One row filtered across: its reds, greens and blues, each times 1024.
FILTERED_ROW = 3 * PAGE_SIDE


@spec
def filter_across(sampler: Sampler, first_u: i32, y: i32, out: Array[u16]) -> None:
    step = sampler.width - 1
    for column in lanes(0, PAGE_SIDE):
        x = (first_u + column) * step
        left = texel(sampler, x >> UV_BITS - JET_SHIFT, y, Storage.STRIPS)
        right = texel(sampler, (x >> UV_BITS - JET_SHIFT) + 1, y, Storage.STRIPS)
        across = x & 1023
        out[column] = (red_of(left) << 10) + (red_of(right) - red_of(left)) * across
        out[column + PAGE_SIDE] = (green_of(left) << 10) + (green_of(right) - green_of(left)) * across
        out[column + 2 * PAGE_SIDE] = (blue_of(left) << 10) + (blue_of(right) - blue_of(left)) * across


@spec
def filter_down(upper: Array[u16], lower: Array[u16], down: i32, out: Array[u16]) -> None:
    up = 1024 - down
    for column in lanes(0, PAGE_SIDE):
        out[column] = pack565(
            upper[column] * up + lower[column] * down >> 20,
            upper[column + PAGE_SIDE] * up + lower[column + PAGE_SIDE] * down >> 20,
            upper[column + 2 * PAGE_SIDE] * up + lower[column + 2 * PAGE_SIDE] * down >> 20,
        )


@spec
def fill_page_rows(sampler: Sampler, page: i32, slot: i32, first: i32, last: i32, scratch: Array[u16]) -> None:
    """Rows first..last of one of a tiled level's pages. `scratch` is room for two filtered rows."""
    first_u, first_v = (page & 15) * PAGE_SIDE, (page >> 4) * PAGE_SIDE
    upper, lower = scratch, offset(scratch, FILTERED_ROW)
    upper_y = -2
    for row in range(first, last):
        y = (first_v + row) * (sampler.height - 1)
        if y >> 10 != upper_y:
            if y >> 10 == upper_y + 1:
                upper, lower = lower, upper
            else:
                filter_across(sampler, first_u, y >> 10, upper)
            upper_y = y >> 10
            filter_across(sampler, first_u, upper_y + 1, lower)
        filter_down(upper, lower, y & 1023, offset(sampler.hot_texels, hot_index(slot, 0, row)))
