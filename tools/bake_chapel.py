"""Regenerate the chapel's pack from its code."""

import time
from pathlib import Path
from typing import Annotated

import typer
from jetpy_scenes.chapel import PACK
from jetpy_scenes.chapel.workshop.assembly import chapel

import jetpy

FULL_RAYS, DRAFT_RAYS = 1024, 64


def main(
    out: Path = PACK,
    draft: Annotated[bool, typer.Option(help="Trace far fewer rays: quick, but blotchy.")] = False,
    threads: int | None = None,
) -> None:
    """Model, paint, light and pack the chapel."""
    start = time.perf_counter()
    jetpy.write_scene(chapel(DRAFT_RAYS if draft else FULL_RAYS, threads), out)
    seconds = time.perf_counter() - start
    print(f"{out}: {out.stat().st_size:,} bytes in {seconds:.0f} s ({time.process_time():.0f} s of CPU)")


if __name__ == "__main__":
    typer.run(main)
