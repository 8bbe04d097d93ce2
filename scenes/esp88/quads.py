"""Gathering many quads into one mesh, which draws faster than a node for each."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

import jetpy

Patch = tuple[float, float, float, float]  # left, top, right and bottom, in a texture
WHOLE = (0.0, 0.0, 1.0, 1.0)
PLAIN = jetpy.Material()


class Quads:
    """Each quad's `look` is a Patch if the mesh is textured, and otherwise a colour. They draw in order of adding."""

    def __init__(self) -> None:
        self.corners: list[Any] = []
        self.looks: list[Any] = []

    def add(self, corners: ArrayLike, look: Any = WHOLE) -> Self:
        """Four corners, clockwise from the top left."""
        self.corners.append(corners)
        self.looks.append(look)
        return self

    def pair(self, corners: ArrayLike, look: Any = WHOLE) -> Self:
        """A quad and its twin across x = 0."""
        return self.add(corners, look).add(np.multiply(corners, (-1, 1, 1))[[1, 0, 3, 2]], look)

    def wall(self, left: Any, right: Any, bottom: float, top: float, look: Any = WHOLE) -> Self:
        """An upright quad between two (x, z) points, as seen from its front."""
        (x0, z0), (x1, z1) = left, right
        return self.add([(x0, top, z0), (x1, top, z1), (x1, bottom, z1), (x0, bottom, z0)], look)

    def blade(self, left: float, right: float, z: float, bottom: float, top: float, look: Any = WHOLE) -> Self:
        """A wall across the street that reads the same from both ends of it."""
        return self.wall((left, z), (right, z), bottom, top, look).wall((right, z), (left, z), bottom, top, look)

    def floor(self, left: float, right: float, near: float, far: float, look: Any = WHOLE, y: float = 0) -> Self:
        return self.add([(left, y, far), (right, y, far), (right, y, near), (left, y, near)], look)

    def mesh(self, material: jetpy.Material = PLAIN, **properties: Any) -> jetpy.Mesh:
        faces = (4 * np.arange(len(self.corners))[:, None] + (0, 1, 2, 2, 3, 0)).reshape(-1, 3)
        looks = np.array(self.looks)
        if material.texture:
            properties["uvs"] = looks[:, (0, 1, 2, 1, 2, 3, 0, 3)].reshape(-1, 2)
        elif looks.ndim == 3:
            properties["colors"] = looks.reshape(-1, 3).astype(int)
        else:
            properties["face_colors"] = looks.repeat(2, axis=0).astype(int)
        return jetpy.Mesh(np.reshape(self.corners, (-1, 3)), faces, material=material, **properties)
