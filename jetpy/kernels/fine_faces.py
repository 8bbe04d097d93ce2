"""Meshes of so many faces that most are a pixel or two across.

Finding the rows in which sixteen such triangles cover a pixel costs less than setting one up to be drawn.
"""

from jetpy.kernels.raster import Point, edges_of, span_at
from jetpy.kernels.state import Engine
from jetpy.kernels.tables import Geometry
from jetpy.kernels.triangles import Batch, Extent, extent_of, faces_camera, put_triangle
from jetpy.kernels.vectors import Vec3
from jetpy.kernels.vertices import Vectors, vector_at
from jetpy.spec import Array, f32, i32, lanes, offset, spec

FINE_FACES = 2048  # the fewest that count as many
FACES_AT_ONCE = 240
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
def add_fine_faces(engine: Engine, batch: Batch, geometry: Geometry, first: i32) -> None:
    faces = offset(engine.faces, geometry.faces)
    screen_x, screen_y = offset(batch.x, first), offset(batch.y, first)
    xs, ys = (
        Vectors(engine.fine_corners, FACES_AT_ONCE),
        Vectors(offset(engine.fine_corners, 3 * FACES_AT_ONCE), FACES_AT_ONCE),
    )
    numbers = engine.fine_faces
    tops, bottoms = offset(numbers, FACES_AT_ONCE), offset(numbers, 2 * FACES_AT_ONCE)
    triangles = engine.triangles
    count = engine.triangle_count
    for start in range(0, geometry.face_count, FACES_AT_ONCE):
        facing = 0
        for face in range(start, min(start + FACES_AT_ONCE, geometry.face_count)):
            corners = offset(faces, 3 * face)
            a, b, c = corners[0], corners[1], corners[2]
            x, y = Vec3(screen_x[a], screen_x[b], screen_x[c]), Vec3(screen_y[a], screen_y[b], screen_y[c])
            if faces_camera(x, y, batch.facing):
                store_corners(xs.values, facing, x)
                store_corners(ys.values, facing, y)
                numbers[facing] = face
                facing += 1
        for index in lanes(0, facing):
            tops[index], bottoms[index] = covered_rows(batch, vector_at(xs, index), vector_at(ys, index))
        for index in range(facing):
            face, rows = numbers[index], Extent(tops[index], bottoms[index])
            corners = offset(faces, 3 * face)
            a, b, c = corners[0], corners[1], corners[2]
            # Written even if it covers nothing: a branch here cannot be predicted.
            put_triangle(triangles[count], batch, first + a, first + b, first + c, face, rows)
            count += i32(rows.start < rows.stop)
    engine.triangle_count = count
