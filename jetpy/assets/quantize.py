"""Fitting a palette to an image, and diffusing the image's error against it. Both work in Oklab, in integers."""

import numpy as np
from numpy.typing import NDArray

from jetpy.assets import quantize_loops as loops
from jetpy.assets.color import to_rgb565
from jetpy.assets.images import transparent_pixels
from jetpy.assets.oklab import LIGHTNESS_WEIGHT, UNIT, rgb565_points, to_points

ROUNDS = 12
TRAINING_PIXELS = 1 << 20
DIFFUSION_STRENGTH = 13
"""Sixteenths of a pixel's error that its neighbours make up for. All sixteen add noise and no smoothness."""
GLOW_WEIGHT = 4


def fit_palette(pixels: NDArray[np.uint8], kept: NDArray[np.uint16], size: int, key: int | None) -> NDArray[np.uint16]:
    """The `kept` colours, then distinct others up to `size` in all, by weighted k-means on the RGB565 lattice."""
    visible = ~transparent_pixels(pixels, key)
    if len(kept) == size or not visible.any():
        return kept
    samples, weights = _training_set(pixels, visible)
    lattice = rgb565_points()
    allowed = np.ones(65536, np.bool_)
    if key is not None:
        allowed[key] = False
    fixed = kept[allowed[kept]]
    count = size - (len(kept) - len(fixed))
    candidates = _snap(samples, allowed)
    free = np.empty(0, np.uint16)
    for _ in range(ROUNDS):
        palette = _refill(np.concatenate([fixed, free]), count, samples, weights, candidates)
        labels, _ = _nearest(samples, lattice[palette])
        centres, _ = _means(samples, weights, labels, len(fixed))
        free = np.setdiff1d(_snap(centres, allowed), fixed)
    palette = _refill(np.concatenate([fixed, free]), count, samples, weights, candidates)
    return np.concatenate([kept, np.sort(palette[len(fixed) :])])


def _training_set(pixels, visible):
    points = to_points(pixels[..., :3])[visible]
    rgb = pixels[visible].astype(np.int32)
    bins = (rgb[:, 0] >> 2) << 12 | (rgb[:, 1] >> 2) << 6 | rgb[:, 2] >> 2
    samples, counts = _means(points, np.ones(len(points)), bins, 0)
    lightness = samples[:, 0] / (LIGHTNESS_WEIGHT * UNIT)
    chroma = np.sqrt((samples[:, 1:].astype(np.int32) ** 2).sum(axis=1)) / UNIT
    glow = np.clip((lightness - 0.4) / 0.25, 0, 1) * np.clip(chroma / 0.1, 0, 1) ** 2
    return samples, np.rint(4 * counts * (1 + GLOW_WEIGHT * glow))


def _means(points, weights, labels, first):
    totals = np.bincount(labels, weights)
    used = first + np.flatnonzero(totals[first:])
    sums = np.stack([np.bincount(labels, weights * axis)[used] for axis in points.T], axis=1)
    return np.rint(sums / totals[used, None]).astype(np.int16), totals[used]


def _nearest(points, palette):
    return loops.nearest(points, np.ascontiguousarray(palette.T, np.int32))


def _snap(points, allowed):
    linear = np.linalg.inv
    from jetpy.assets import oklab

    cones = (points / (LIGHTNESS_WEIGHT * UNIT, UNIT, UNIT)) @ linear(oklab._LAB_FROM_CONES).T
    rgb = (cones**3 @ linear(oklab._CONES_FROM_LINEAR).T).clip(0, 1)
    rgb = np.where(rgb < 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return loops.snap(points, to_rgb565(np.rint(rgb * 255)), rgb565_points(), allowed)


def _refill(palette, count, samples, weights, candidates):
    lattice = rgb565_points()
    if not len(palette):
        palette = candidates[[weights.argmax()]]
    _, errors = _nearest(samples, lattice[palette])
    floor = ((samples.astype(np.int32) - lattice[candidates]) ** 2).sum(axis=1)
    planes = np.ascontiguousarray(samples.T, np.int32)
    added = []
    while len(palette) + len(added) < count:
        gains = np.bincount(candidates, weights * (errors - floor))
        best = gains.argmax()
        if gains[best] <= 0:
            break
        added.append(best)
        errors = np.minimum(errors, ((planes - lattice[best][:, None]) ** 2).sum(axis=0))
    return np.concatenate([palette, np.array(added, np.uint16)])


def diffuse(pixels: NDArray[np.uint8], palette: NDArray[np.uint16], key: int | None) -> NDArray[np.uint8]:
    """Indices into `palette`, each pixel's error made up for by its neighbours."""
    hidden = transparent_pixels(pixels, key)
    usable = np.flatnonzero(palette != key).astype(np.uint8)
    indices = np.zeros(hidden.shape, np.uint8)
    if len(usable):
        planes = np.ascontiguousarray(rgb565_points()[palette[usable]].T, np.int32)
        indices = usable[loops.diffuse(to_points(pixels[..., :3]), hidden, planes, DIFFUSION_STRENGTH)]
    indices[hidden] = np.argmax(palette == key)
    return indices
