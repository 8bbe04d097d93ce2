"""Meshes of so many faces that most may be a pixel or two across.

Finding the rows in which sixteen such triangles cover a pixel costs less than setting one up to be drawn.
"""

from jetpy.kernels.clipping import clip_face, lies_outside, needs_clipping
from jetpy.kernels.raster import Point, edges_of, span_at
from jetpy.kernels.state import Engine
from jetpy.kernels.tables import Geometry
from jetpy.kernels.triangles import Batch, Extent, extent_of, faces_camera, put_triangle
from jetpy.kernels.vectors import Vec3
from jetpy.kernels.vertices import Vectors, vector_at
from jetpy.spec import Array, f32, i32, lanes, offset, spec

FINE_FACES = 256  # the fewest that count as many
FACES_AT_ONCE = 240  # not a power of two, so that the planes do not compete for cache sets
ROWS_TRIED = 4


@spec(inline=True)
def store_corners(planar: Array[f32], index: i32, corners: Vec3) -> None:
    at = offset(planar, index)
    at[0], at[FACES_AT_ONCE], at[2 * FACES_AT_ONCE] = corners.x, corners.y, corners.z


@spec(inline=True)
def covered_rows(batch: Batch, x: Vec3, y: Vec3) -> Extent:
    """Exact for a triangle of up to ROWS_TRIED rows; a taller one may end with some that are empty."""
    top, bottom = extent_of(y, 0, batch.rows)
    left, right = extent_of(x, 0, batch.columns)
    edges = edges_of(Point(x.x, y.x), Point(x.y, y.y), Point(x.z, y.z))
    first, last = top + ROWS_TRIED, top
    for row in range(ROWS_TRIED):
        start, stop = span_at(edges, f32(top + row), batch.columns)
        if start < stop and top + row < bottom:
            first, last = min(first, top + row), top + row + 1
    return Extent(first, bottom if bottom - top > ROWS_TRIED and left < right and top < bottom else last)


@spec(inline=False)
def add_held_faces(engine: Engine, batch: Batch, faces: Array[i32], first: i32, held: i32) -> None:
    xs = Vectors(engine.fine_corners, FACES_AT_ONCE)
    ys = Vectors(offset(engine.fine_corners, 3 * FACES_AT_ONCE), FACES_AT_ONCE)
    numbers = engine.fine_faces
    tops, bottoms = offset(numbers, FACES_AT_ONCE), offset(numbers, 2 * FACES_AT_ONCE)
    for index in lanes(0, held):
        tops[index], bottoms[index] = covered_rows(batch, vector_at(xs, index), vector_at(ys, index))
    triangles, count = engine.triangles, engine.triangle_count
    for index in range(held):
        face, rows = numbers[index], Extent(tops[index], bottoms[index])
        corners = offset(faces, 3 * face)
        # Written even if it covers nothing: a branch here cannot be predicted.
        put_triangle(triangles[count], batch, first + corners[0], first + corners[1], first + corners[2], face, rows)
        count += i32(rows.start < rows.stop)
    engine.triangle_count = count


@spec(inline=False)
def add_fine_faces(engine: Engine, batch: Batch, geometry: Geometry, first: i32, marked: bool) -> None:
    """As `assembly.add_faces`, but those that face the camera are held until there are many."""
    faces = offset(engine.faces, geometry.faces)
    screen_x, screen_y = offset(batch.x, first), offset(batch.y, first)
    outside, planar, numbers = engine.outside, engine.fine_corners, engine.fine_faces
    held = 0
    for face in range(geometry.face_count):
        corners = offset(faces, 3 * face)
        a, b, c = corners[0], corners[1], corners[2]
        if marked and lies_outside(outside, a, b, c):
            continue
        if marked and needs_clipping(outside, a, b, c):
            add_held_faces(engine, batch, faces, first, held)
            held = 0
            clip_face(engine, batch, first, face)
            continue
        x, y = Vec3(screen_x[a], screen_x[b], screen_x[c]), Vec3(screen_y[a], screen_y[b], screen_y[c])
        if faces_camera(x, y, batch.facing):
            store_corners(planar, held, x)
            store_corners(offset(planar, 3 * FACES_AT_ONCE), held, y)
            numbers[held] = face
            held += 1
            if held == FACES_AT_ONCE:
                add_held_faces(engine, batch, faces, first, held)
                held = 0
    add_held_faces(engine, batch, faces, first, held)
