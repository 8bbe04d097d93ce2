"""Times the image converters beside their fastest peers, and prints a Markdown table: python -m tools.bench_convert"""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image

import jetpy
from tools.peers.blits import pygame
from tools.timing import print_head, print_row, race, ratio_cell, size_head

SIZES = ((480, 320), (240, 160), (1920, 1280), (3840, 2160))
SECONDS = 0.5
Convert = Callable[[object], object]


def cases(size: tuple[int, int]) -> dict[tuple[str, str], tuple[Convert, Convert]]:
    """By converter and peer. The picture is a view shrunk by half, so that RGB565 lacks its colours."""
    frame = jetpy.Renderer(jetpy.load("chapel"), size).render(10)
    larger = jetpy.Renderer(jetpy.load("chapel"), (2 * size[0], 2 * size[1])).render(10)
    image = larger.image().reduce(2)
    pixels, drawn = np.asarray(image), frame.image()
    surface, target = pygame.image.frombuffer(image.tobytes(), size, "RGB"), pygame.Surface(size, depth=16)
    return {
        ("Frame to RGB", "Pillow"): (
            lambda _: np.asarray(frame),
            lambda _: Image.frombytes("RGB", size, frame.rgb565.data, "raw", "BGR;16"),
        ),
        ("Frame to PNG", "Pillow"): (lambda _: frame._repr_png_(), lambda _: drawn.save(io.BytesIO(), "PNG")),
        ("RGB565 texture", "pygame-ce"): (lambda _: jetpy.Texture(pixels), lambda _: surface.convert(target)),
        ("indexed8 texture", "Pillow"): (
            lambda _: jetpy.Texture.indexed(pixels),
            lambda _: image.quantize(palette=image.quantize(method=Image.Quantize.FASTOCTREE)),
        ),
    }


def main() -> None:
    print_head("Case", "Peer", *map(size_head, SIZES))
    by_size = [cases(size) for size in SIZES]
    for names in by_size[0]:
        races = [race(dict(zip(("ours", "peer"), each[names], strict=True)), [None], SECONDS) for each in by_size]
        print_row(*names, *(ratio_cell(times["ours"], times["peer"]) for times in races))


if __name__ == "__main__":
    main()
