"""The list of triangles that face the camera and cover a pixel."""

from jetpy.kernels.state import Engine
from jetpy.spec import Array, ceil_int, f32, floor_int, i32, record, spec


@record
class Batch:
    """What all the triangles of one draw share."""

    x: Array[f32]
    y: Array[f32]
    draw: i32
    alpha: i32
    facing: f32  # 1 keeps clockwise triangles, -1 the others, 0 both
    margin: f32  # how far outside a triangle its pixels can lie
    columns: f32
    rows: f32


@spec(inline=True)
def batch_of(engine: Engine, draw: i32, alpha: i32, facing: f32, margin: f32) -> Batch:
    return Batch(engine.screen_x, engine.screen_y, draw, alpha, facing, margin, f32(engine.columns), f32(engine.rows))


@spec
def has_room(engine: Engine, vertices: i32, triangles: i32) -> bool:
    vertices += engine.vertex_count
    triangles += engine.triangle_count
    engine.wanted_vertices = max(engine.wanted_vertices, vertices)
    engine.wanted_triangles = max(engine.wanted_triangles, triangles)
    return vertices <= engine.vertex_capacity and triangles <= engine.triangle_capacity


@spec(inline=True)
def add_triangle(engine: Engine, count: i32, batch: Batch, a: i32, b: i32, c: i32, face: i32) -> i32:
    """Put it after `count` others if it shows, and return the new count."""
    ax, bx, cx = batch.x[a], batch.x[b], batch.x[c]
    ay, by, cy = batch.y[a], batch.y[b], batch.y[c]
    area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
    if area * batch.facing < 0.0 or not abs(area) > 0.0:
        return count
    top = ceil_int(max(min(ay, by, cy) - batch.margin, 0.0))
    bottom = ceil_int(min(max(ay, by, cy) + batch.margin, batch.rows))
    left = ceil_int(max(min(ax, bx, cx) - batch.margin, 0.0))
    right = ceil_int(min(max(ax, bx, cx) + batch.margin, batch.columns))
    # Written even if it covers no pixel centre: for tiny triangles a branch here cannot be predicted.
    triangle = engine.triangles[count]
    triangle.a = a
    triangle.b = b
    triangle.c = c
    triangle.draw = batch.draw
    triangle.face = face
    triangle.top = top
    triangle.bottom = bottom
    triangle.alpha = batch.alpha
    return count + (i32(top >= 0) & i32(top < bottom) & i32(left < right))


@spec(inline=True)
def nearest_repeat(u: f32, reference: f32) -> f32:
    """Shift u by whole textures to lie within half of one from the reference, across a panorama's seam."""
    return u - f32(floor_int(u - reference + 0.5))
