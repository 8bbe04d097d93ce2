"""Growing tables: rows of a struct, and pools of plain numbers."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jetpy.errors import JetpyError
from jetpy.scene.tracks import Formula, Track
from jetpy.spec import dtype_of


class Layout(NamedTuple):
    dtype: np.dtype[Any]
    words: dict[str, int]  # where each field starts
    is_float: NDArray[np.bool_]  # for each word


@cache
def layout_of(struct: type) -> Layout:
    """Every table is made of 32-bit words."""
    dtype = dtype_of(struct)
    words = {name: field[1] // 4 for name, field in (dtype.fields or {}).items()}
    return Layout(dtype, words, np.array([leaf.kind == "f" for leaf in _leaves(dtype)]))


def _leaves(dtype: np.dtype[Any]) -> Iterator[np.dtype[Any]]:
    for name in dtype.names or ():
        yield from _leaves(dtype[name]) if dtype[name].names else [dtype[name]]


class Animation(NamedTuple):
    """A track or function that writes to a word of a table, on the clock of a cut."""

    keys: Track | Formula
    word: int
    clock: int


class Rows:
    """Rows of one struct. Fields that are not given are 0."""

    def __init__(self, struct: type) -> None:
        self.layout = layout_of(struct)
        self.animations: list[Animation] = []
        self._width = len(self.layout.is_float)
        self._words: list[float] = []

    def __len__(self) -> int:
        return len(self._words) // self._width

    def add(self, clock: int = 0, **fields: Any) -> int:
        """Append a row and return its index. A tuple fills several words; a track or function is noted."""
        index, starts, row = len(self), self.layout.words, [0.0] * self._width
        for name, value in fields.items():
            start = starts[name]
            if callable(value):
                self.animations.append(Animation(value, len(self._words) + start, clock))
                value = value(0.0)
            if type(value) is tuple:
                row[start : start + len(value)] = value
            else:
                row[start] = value
        self._words += row
        return index

    def array(self) -> NDArray[Any]:
        numbers = np.array(self._words, float).reshape(-1, self._width)
        is_float = self.layout.is_float
        words = np.where(is_float, 0, numbers).astype(np.int32)
        np.copyto(words.view(np.float32), numbers, casting="same_kind", where=is_float)
        return words.reshape(-1).view(self.layout.dtype)


class Block(NamedTuple):
    """Numbers for a pool. If they are an array of the scene, rearranged, `source` is that array."""

    data: NDArray[Any]
    source: NDArray[Any] | None = None
    arrangement: str = "plain"  # or "planar", column by column, or "tiled"


class Pool:
    """Flat arrays laid end to end, each stored once."""

    def __init__(self, element: Any) -> None:
        self.dtype = dtype_of(element)
        self.placed: dict[int, tuple[int, Block]] = {}
        self._size = 0

    def add(self, block: Block, alignment: int = 1) -> int:
        """Where the block starts."""
        identity = id(block.data)
        if identity not in self.placed:
            start = self._size + -self._size % alignment
            self._size = start + block.data.size
            if self._size >= 2**30:
                raise JetpyError("the scene is too large: its textures or geometry come to over 2**30 values")
            self.placed[identity] = start, block
        return self.placed[identity][0]

    def array(self, padding: int = 0) -> NDArray[Any]:
        array = np.zeros(self._size + padding, self.dtype)
        for start, block in self.placed.values():
            array[start : start + block.data.size].reshape(block.data.shape)[...] = block.data
        return array
