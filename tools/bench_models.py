"""Load and draw a torus of a quarter of a million and of a million triangles from each format, beside trimesh's loader.

python tools/bench_models.py
"""

import multiprocessing
import tempfile
import time
import tracemalloc
from pathlib import Path

import trimesh

import jetpy

SUFFIXES = (".glb", ".obj", ".ply", ".stl")
SECTIONS = (354, 708)


def measure(path: Path) -> str:
    start = time.process_time()
    trimesh.load(path, process=False)
    peer = time.process_time()
    scene = jetpy.turntable(path)
    loaded = time.process_time()
    renderer = jetpy.Renderer(scene, threads=1)
    renderer.render(time=0)
    first = time.process_time()
    renderer.render(time=1)
    second = time.process_time()
    tracemalloc.start()
    jetpy.Renderer(jetpy.turntable(path), threads=1).render(time=0)
    peak = tracemalloc.get_traced_memory()[1]
    return f"{peer - start:10.2f}{loaded - peer:8.2f}{first - loaded:14.2f}{second - first:8.3f}{peak / 1e6:9.0f}"


def main() -> None:
    print(f"CPU seconds{'triangles':>12}{'trimesh':>10}{'load':>8}{'first frame':>14}{'next':>8}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in SUFFIXES:
            for sections in SECTIONS:
                torus = trimesh.creation.torus(2, 1, sections, sections, process=False)
                torus.export(path := Path(folder, "torus").with_suffix(suffix))
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    print(f"{suffix:11}{len(torus.faces):12,}{pool.apply(measure, [path])}", flush=True)


if __name__ == "__main__":
    main()
