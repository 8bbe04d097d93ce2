"""A bit for each pixel of a row that is already drawn. Drawing front to back with it shades each pixel once."""

from jetpy.spec import Array, Const, i32, spec, trailing_zeros, u32

ALL = 0xFFFFFFFF


@spec(inline=True)
def words_per_row(columns: i32) -> i32:
    return (columns >> 5) + 1


@spec(inline=True)
def next_bit(coverage: Array[u32], start: i32, stop: i32, flip: Const[int]) -> i32:
    word = start >> 5
    bits = (coverage[word] ^ flip) & u32(ALL) << u32(start & 31)
    while bits == 0 and (word + 1) << 5 < stop:
        word += 1
        bits = coverage[word] ^ flip
    return min((word << 5) + trailing_zeros(bits), stop)


@spec(inline=True)
def next_covered(coverage: Array[u32], start: i32, stop: i32) -> i32:
    return next_bit(coverage, start, stop, 0)


@spec(inline=True)
def next_uncovered(coverage: Array[u32], start: i32, stop: i32) -> i32:
    return next_bit(coverage, start, stop, ALL)


@spec(inline=True)
def claim(coverage: Array[u32], start: i32, stop: i32) -> None:
    bits = u32(ALL) << u32(start & 31)
    for word in range(start >> 5, stop >> 5):
        coverage[word] |= bits
        bits = u32(ALL)
    coverage[stop >> 5] |= bits & ~(u32(ALL) << u32(stop & 31))
