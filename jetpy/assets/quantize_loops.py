"""The loops of the palette converter that NumPy cannot express."""

import numpy as np
from numba import int32, njit, uint32

ERROR_LIMIT = 256
STRENGTH = 13


@njit(nogil=True)
def _closest(planes, lightness, a, b, skipped):
    best = uint32(0xFFFFFFFF)
    for entry in range(planes.shape[1]):
        dl, da, db = int32(planes[0, entry] - lightness), int32(planes[1, entry] - a), int32(planes[2, entry] - b)
        best = min(best, uint32(0xFFFFFFFF) if entry == skipped else uint32((dl * dl + da * da + db * db) << 8 | entry))
    return best


@njit(nogil=True)
def nearest(points, planes, skipped):
    ranks = np.empty(len(points), np.uint32)
    for i in range(len(points)):
        ranks[i] = _closest(planes, int32(points[i, 0]), int32(points[i, 1]), int32(points[i, 2]), skipped[i])
    return ranks


@njit(nogil=True)
def snap(points, starts, lattice, key):
    colors = starts.copy()
    for i in range(len(points)):
        best = 1 << 30
        red, green, blue = starts[i] >> 11, starts[i] >> 5 & 63, starts[i] & 31
        for r in range(max(red - 1, 0), min(red + 2, 32)):
            for g in range(max(green - 2, 0), min(green + 3, 64)):
                for b in range(max(blue - 1, 0), min(blue + 2, 32)):
                    color = r << 11 | g << 5 | b
                    error = 0
                    for axis in range(3):
                        error += (lattice[color, axis] - points[i, axis]) ** 2
                    if error < best and color != key:
                        best, colors[i] = error, color
    return colors


@njit(nogil=True)
def diffuse(points, hidden, planes):
    height, width = hidden.shape
    indices = np.zeros((height, width), np.uint8)
    carried = np.zeros((2, width + 2, 3), np.int32)
    wanted = np.zeros(3, np.int32)
    for y in range(height):
        here, below = y & 1, 1 - (y & 1)
        step = 1 - 2 * here
        for column in range(width):
            x = width - 1 - column if here else column
            if not hidden[y, x]:
                for axis in range(3):
                    wanted[axis] = points[y, x, axis] + ((carried[here, x + 1, axis] + 128) >> 8)
                entry = _closest(planes, wanted[0], wanted[1], wanted[2], int32(-1)) & 255
                indices[y, x] = entry
                for axis in range(3):
                    error = min(max(wanted[axis] - planes[axis, entry], -ERROR_LIMIT), ERROR_LIMIT) * STRENGTH
                    carried[here, x + 1 + step, axis] += 7 * error
                    carried[below, x + 1 - step, axis] += 3 * error
                    carried[below, x + 1, axis] += 5 * error
                    carried[below, x + 1 + step, axis] += error
        carried[here] = 0
    return indices
