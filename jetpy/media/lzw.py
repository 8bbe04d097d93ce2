"""GIF's LZW compression, arranged for speed.

An LZW step waits on a table look-up, then takes a branch that cannot be predicted. So a picture is cut into four bands,
each with its own dictionary, which are stepped in turn and without branches: the processor overlaps their waits.
"""

import numpy as np
from numpy.typing import NDArray

from jetpy.spec import Array, i32, lanes, offset, record, spec, u8, u16

BANDS = 4
CLEAR, END, FIRST_CODE = 256, 257, 258
PAGE = 4096
"""A dictionary's size. Each code written adds one entry to it, so codes are stored a page to a dictionary, from
FIRST_CODE on: a code's place in its page is the number of the entry that it adds."""

SLOTS = 65536
"""A dictionary is a hash table of `symbol << 16 | code`. A collision forgets the older entry, which LZW allows."""
SCATTER = 40503
EMPTY = 1 << 24
TOOK_SECOND = 1 << 12
BLOCK = 255


@record
class Match:
    prefix: i32
    """The code of the string matched so far."""
    at: i32
    """Where the next code goes."""


@record
class BitStream:
    pending: i32
    """The bits of the word that is not yet full."""
    length: i32


class Compressor:
    """Working memory for pictures of up to this many pixels."""

    def __init__(self, pixels: int) -> None:
        self._band_codes = PAGE * ((pixels // BANDS + BANDS) // (PAGE - FIRST_CODE) + 1)
        self._table = np.empty(BANDS * SLOTS, np.int32)
        self._codes = np.empty(BANDS * self._band_codes, np.uint16)
        self._ends = np.empty(BANDS, np.int32)
        self._words = np.empty(pixels + 16, np.uint16)
        self._blocks = np.empty(2 * pixels + 32, np.uint8)

    def compress(self, symbols: NDArray[np.uint16]) -> bytes:
        """A picture as GIF image data: the code size, the data blocks and their terminator.

        A pixel's low byte is its index. Its high byte is a second choice, which is taken, and left in the low byte,
        where only that one continues a string in the dictionary.
        """
        find_codes(symbols, symbols.size, self._table, self._codes, self._band_codes, self._ends)
        length = pack_codes(self._codes, self._band_codes, self._ends, self._words)
        return self._blocks[: split_blocks(self._words.view(np.uint8), length, self._blocks)].tobytes()


@spec
def find_codes(
    symbols: Array[u16], count: i32, table: Array[i32], codes: Array[u16], band_codes: i32, ends: Array[i32]
) -> None:
    """Write band b's codes from `b * band_codes` up to `ends[b]`. The last band also takes the odd pixels."""
    forget(table, BANDS * SLOTS)
    length = count // BANDS
    band1, band2, band3 = offset(symbols, length), offset(symbols, 2 * length), offset(symbols, 3 * length)
    table1, table2, table3 = offset(table, SLOTS), offset(table, 2 * SLOTS), offset(table, 3 * SLOTS)
    match0, match1 = Match(symbols[0] & 255, FIRST_CODE), Match(band1[0] & 255, band_codes + FIRST_CODE)
    match2, match3 = (
        Match(band2[0] & 255, 2 * band_codes + FIRST_CODE),
        Match(band3[0] & 255, 3 * band_codes + FIRST_CODE),
    )
    done = 1
    while done < length:
        # A step writes at most one code, so no page can fill before `stop`.
        fullest = max(max(match0.at % PAGE, match1.at % PAGE), max(match2.at % PAGE, match3.at % PAGE))
        stop = min(length, done + PAGE - fullest)
        for i in range(done, stop):
            match0 = extend(table, codes, match0, symbols, i)
            match1 = extend(table1, codes, match1, band1, i)
            match2 = extend(table2, codes, match2, band2, i)
            match3 = extend(table3, codes, match3, band3, i)
        match0, match1 = turn_page(table, match0), turn_page(table1, match1)
        match2, match3 = turn_page(table2, match2), turn_page(table3, match3)
        done = stop
    for i in range(max(1, length), count - 3 * length):
        match3 = turn_page(table3, extend(table3, codes, match3, band3, i))
    ends[0], ends[1] = finish(codes, match0, length > 0), finish(codes, match1, length > 0)
    ends[2], ends[3] = finish(codes, match2, length > 0), finish(codes, match3, True)


@spec(inline=True)
def extend(table: Array[i32], codes: Array[u16], match: Match, band: Array[u16], i: i32) -> Match:
    """Add one of a pixel's symbols to the matched string, or write that string's code and start another."""
    first, second = band[i] & 255, band[i] >> 8
    slot = slot_of(match.prefix, first)
    # An entry of another symbol keeps some of its high bits, so the least of these is the best match, if either is.
    with_first = table[slot] ^ first << 16
    found = min(with_first, table[slot_of(match.prefix, second)] ^ (second << 16 | TOOK_SECOND))
    # A mask, because LLVM turns a conditional expression here into a branch.
    missed = 0xFFFF - found >> 31
    outcome = found & ~missed | first & missed
    band[i] = band[i] >> (outcome >> 9 & 8)
    codes[match.at] = match.prefix
    table[slot] ^= (with_first ^ match.at & PAGE - 1) & missed
    return Match(outcome & PAGE - 1, match.at - missed)


@spec(inline=True)
def slot_of(prefix: i32, symbol: i32) -> i32:
    return prefix ^ (symbol * SCATTER & SLOTS - 1)


@spec(inline=True)
def turn_page(table: Array[i32], match: Match) -> Match:
    """Start a new dictionary if this one is full."""
    if match.at % PAGE != 0:
        return match
    forget(table, SLOTS)
    return Match(match.prefix, match.at + FIRST_CODE)


@spec(inline=True)
def finish(codes: Array[u16], match: Match, has_pixels: bool) -> i32:
    codes[match.at] = match.prefix
    return match.at + i32(has_pixels)


@spec(inline=False)
def forget(table: Array[i32], slots: i32) -> None:
    for slot in lanes(0, slots):
        table[slot] = EMPTY


@spec
def pack_codes(codes: Array[u16], band_codes: i32, ends: Array[i32], words: Array[u16]) -> i32:
    """Join the pages into one stream of 9 to 12-bit codes, with a CLEAR before each. Returns its length in bytes."""
    stream, width = BitStream(0, 0), 9
    for band in range(BANDS):
        for page in range(band * band_codes, ends[band] - FIRST_CODE, PAGE):
            stream = append(words, stream, CLEAR, width)
            entry, last = FIRST_CODE, min(PAGE, ends[band] - page)
            width = 9
            while entry < last:
                # The decoder adds each entry one code later than the encoder, and widens then.
                stop = min(last, (1 << width) + 1)
                for at in range(page + entry, page + stop):
                    stream = append(words, stream, codes[at], width)
                entry = stop
                width += i32(entry > 1 << width)
    stream = append(words, stream, END, width)
    words[stream.length >> 4] = stream.pending
    return stream.length + 7 >> 3


@spec(inline=True)
def append(words: Array[u16], stream: BitStream, code: i32, width: i32) -> BitStream:
    used = stream.length & 15
    pending = stream.pending | code << used
    words[stream.length >> 4] = pending
    return BitStream(pending >> (used + width & 16), stream.length + width)


@spec
def split_blocks(stream: Array[u8], length: i32, blocks: Array[u8]) -> i32:
    blocks[0] = 8
    at = 1
    for start in range(0, length, BLOCK):
        size = min(BLOCK, length - start)
        blocks[at] = size
        for i in lanes(0, size):
            blocks[at + 1 + i] = stream[start + i]
        at += 1 + size
    blocks[at] = 0
    return at + 1
