"""A bit for each pixel of a row that is already drawn. Drawing front to back with it shades each pixel once."""

from jetpy.spec import Array, Unpackable, i32, record, spec, trailing_zeros, u32

ALL = 0xFFFFFFFF


@record
class Gap(Unpackable):
    start: i32
    stop: i32


@spec(inline=True)
def words_per_row(columns: i32) -> i32:
    return (columns >> 5) + 1


@spec(inline=True)
def claim_gap(coverage: Array[u32], start: i32, stop: i32) -> Gap:
    """Find the first uncovered pixels from `start`, and cover them. If there are none, the gap starts past the last."""
    word, last = start >> 5, stop >> 5
    covered = coverage[word]
    free = ~covered & u32(ALL) << u32(start & 31)
    while free == 0:
        if word == last:
            return Gap(stop, stop)
        word += 1
        covered = coverage[word]
        free = ~covered
    start = (word << 5) + trailing_zeros(free)
    if start >= stop:
        return Gap(stop, stop)
    onward = free | -free
    while word < last and covered & onward == 0:
        coverage[word] = covered | onward
        word += 1
        covered = coverage[word]
        onward = u32(ALL)
    ahead = covered & onward
    if word == last:
        ahead |= u32(1) << u32(stop & 31)
    coverage[word] = covered | (onward & ~(ahead | -ahead))
    return Gap(start, (word << 5) + trailing_zeros(ahead))
