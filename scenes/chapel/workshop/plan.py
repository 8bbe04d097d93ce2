"""The chapel's dimensions, in metres. The altar is at +Z."""

import numpy as np

HALF_WIDTH = 5.0
EAVES, RIDGE = 6.0, 11.0
REAR, FRONT = -13.0, 3.0
PORCH_HALF_WIDTH, PORCH_HEIGHT, DOOR = 1.0, 4.0, -15.0

DAIS = 1.0
RISERS = (-2.7, -2.2, -1.7, -1.2)
SANCTUARY = 0.1
ALTAR_HALF_WIDTH, ALTAR_TOP, ALTAR_BACK = 1.5, 2.1, 1.5

WINDOWS = (-4.0, -7.0, -10.0)
RECESS = 0.6
SILL = 1.0
ARCHES = (-5.5, -2.5)
ARCH_THICKNESS = 0.36
INTRADOS = np.array([(5.0, 4.3), (4.15, 6.25), (2.4, 8.2), (0.0, 9.5)])

PEWS = (-6.3, -8.9, -11.5)
AISLE = 1.35

ROSE_HEIGHT, ROSE_RADIUS, ROSE_GLASS_RADIUS = 5.2, 2.95, 2.7


def _lancet(half_width: float, bottom: float, spring: float, apex: float) -> np.ndarray:
    """A pointed arch, from the right end of its sill round to the left end."""
    rise = apex - spring
    right = [(1, bottom), (1, spring), (0.87, spring + 0.4 * rise), (0.53, spring + 0.75 * rise)]
    return np.array([*right, (0, apex), *((-x, y) for x, y in reversed(right))]) * (half_width, 1)


def dodecagon(radius: float) -> np.ndarray:
    angles = np.radians(np.arange(15, 360, 30))
    return radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)


OPENING = _lancet(1.05, SILL, 3.7, 5.15)
GLASS = _lancet(0.8, SILL + 0.22, 3.8, 3.8 + 1.45 * 0.8 / 1.05)  # Its sides are parallel to the opening's.
