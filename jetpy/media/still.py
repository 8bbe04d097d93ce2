"""A film of one frame, as a picture."""

from pathlib import Path

from jetpy.media.film import Film, interruptibly


def write(film: Film, path: Path) -> None:
    interruptibly(lambda: film.renderer.render(float(film.timeline.times[0]))).save(path)
