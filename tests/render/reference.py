"""A ray caster in 64-bit NumPy that shares nothing with the engine, for a camera at the origin that faces +Z."""

from typing import NamedTuple

import numpy as np

import jetpy

WIDTH, HEIGHT = SIZE = 96, 64
FOCAL = WIDTH / 2  # a field of view of 90 degrees
TOPS = np.array([31, 63, 31])


def stage(*children, **properties):
    return jetpy.Scene(*children, **({"camera": jetpy.Camera(fov=90)} | properties))


def draw(scene, profile="full", size=SIZE, time=0.5, **options):
    """By default late enough for both of a board's fields to be there."""
    return jetpy.Renderer(scene, size, profile, **options).render(time).rgb565


def channels(pixels):
    pixels = np.asarray(pixels, int)
    return np.stack([pixels >> 11, pixels >> 5 & 63, pixels & 31], axis=-1)


def from_screen(points, depth=FOCAL):
    """The 3D points that show at these (x, y), counted in pixels from the frame's top left corner."""
    x, y = np.moveaxis(np.asarray(points, float), -1, 0)
    return (
        np.stack([x - WIDTH / 2, HEIGHT / 2 - y, np.full_like(x, FOCAL)], axis=-1)
        * (np.asarray(depth) / FOCAL)[..., None]
    )


def soup(corners, **properties):
    """A mesh of separate triangles."""
    vertices = np.reshape(corners, (-1, 3))
    return jetpy.Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3), **properties)


def rays(profile="full", size=SIZE):
    """Through each pixel's centre, with a z of 1. A field shows an even column twice."""
    width, height = size
    y, x = np.indices((height, width))
    if profile == "s3":
        x = x & ~1
    # The engine breaks ties by looking a little right of and below the centre.
    x, y = (whole + tie / 512 * (2 if profile == "s3" else 1) for whole, tie in ((x, 1), (y, 0.37)))
    return np.dstack([x + 0.5 - width / 2, height / 2 - y - 0.5, np.full(x.shape, width / 2)]) / (width / 2)


class Hits(NamedTuple):
    face: np.ndarray  # -1 for none
    depth: np.ndarray
    weights: np.ndarray

    def blend(self, corner_values):
        """(faces, 3, n) values, at each pixel."""
        return (np.asarray(corner_values)[self.face] * self.weights[..., None]).sum(axis=-2)


def cast(triangles, directions, near=0.0, far=np.inf):
    face = np.full(directions.shape[:-1], -1)
    depth = np.full(face.shape, np.inf)
    weights = np.zeros(directions.shape)
    for number, corners in enumerate(np.asarray(triangles, float)):
        shares = directions @ np.linalg.inv(corners)
        with np.errstate(divide="ignore"):
            distance = 1 / shares.sum(axis=-1)
        hit = (shares >= 0).all(axis=-1) & (distance > near) & (distance < np.minimum(depth, far))
        face[hit], depth[hit], weights[hit] = number, distance[hit], shares[hit] * distance[hit, None]
    return Hits(face, depth, weights)


def sure_faces(triangles, profile="full", **limits):
    """Each pixel's face, and whether that stays the same a 50th of a pixel away."""
    directions = rays(profile)
    face = cast(triangles, directions, **limits).face
    nudges = np.array([(1, 1, 0), (1, -1, 0), (-1, 1, 0), (-1, -1, 0)]) * 0.02 / FOCAL
    return face, np.all([cast(triangles, directions + nudge, **limits).face == face for nudge in nudges], axis=0)


def numbered(triangles, **properties):
    """Triangles whose RGB565 colours are their numbers plus one."""
    colors = list(range(1, len(triangles) + 1))
    return soup(triangles, face_colors=colors, **({"material": jetpy.Material(cull="none")} | properties))
