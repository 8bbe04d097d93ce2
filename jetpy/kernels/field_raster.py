"""From triangles to spans, for a core without vectors. The pixels covered are those of `raster`.

There, much of the cost is setting spans up. So two triangles that make a flat, convex quad are drawn as one.
"""

from jetpy.kernels.coverage import claim_gap, words_per_row
from jetpy.kernels.field_spans import Pace, reach_of, step_span
from jetpy.kernels.hot_cache_probes import probe_span
from jetpy.kernels.maths import clamp
from jetpy.kernels.paint import Paint, paint_of
from jetpy.kernels.pixels import row_of
from jetpy.kernels.planes import Plane, Planes, planes_of, repeats_of, value_at
from jetpy.kernels.raster import Edge, Point, edge_down, point_of, x_at
from jetpy.kernels.samplers import UV_ONE
from jetpy.kernels.state import Draw, Engine, Triangle, Worker
from jetpy.kernels.tables import NONE
from jetpy.kernels.variant import Filter, Tint, Variant
from jetpy.spec import Array, Const, Unpackable, ceil_int, f32, i16, i32, offset, record, saturating_int, spec

# How far the first triangle's planes may be off at the fourth corner: in texels, and as a share of 1 / z.
FLAT_TEXELS = 1 / 128
FLAT_DEPTH = 1e-5
GAPS_AT_ONCE = 64


@record
class Polygon(Unpackable):
    """Vertices in order. A triangle's `d` is its `c`."""

    a: i32
    b: i32
    c: i32
    d: i32


@record
class Extent:
    y: i32
    start: i32
    stop: i32


@record
class Claimed(Unpackable):
    count: i32
    next_row: i32


@spec(inline=True)
def turn_of(a: Point, b: Point, c: Point) -> f32:
    """Positive if they go clockwise on the screen."""
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)


@spec(inline=True)
def corner_beyond(triangle: Triangle, start: i32, end: i32) -> i32:
    """The triangle's third vertex, if it has an edge from `end` to `start`; or NONE."""
    if triangle.a == end:
        return triangle.c if triangle.b == start else NONE
    if triangle.b == end:
        return triangle.a if triangle.c == start else NONE
    return triangle.b if triangle.c == end and triangle.a == start else NONE


@spec(inline=True)
def joined(triangle: Triangle, other: Triangle) -> Polygon:
    """The quad that two triangles make, with the other's own vertex last; or else just the first triangle."""
    a, b, c = triangle.a, triangle.b, triangle.c
    for _ in range(3):
        d = corner_beyond(other, c, a)
        if d != NONE:
            return Polygon(a, b, c, d)
        a, b, c = b, c, a
    return Polygon(a, b, c, c)


@spec(inline=False)
def is_convex(engine: Engine, quad: Polygon) -> bool:
    a, b = point_of(engine, quad.a), point_of(engine, quad.b)
    c, d = point_of(engine, quad.c), point_of(engine, quad.d)
    turn = turn_of(a, b, c)
    return turn * turn_of(a, c, d) > 0.0 and turn * turn_of(a, b, d) > 0.0 and turn * turn_of(b, c, d) > 0.0


@spec(inline=True)
def maps_to(plane: Plane, dx: f32, dy: f32, coordinate: f32, inverse_z: f32, size: i32) -> bool:
    error = abs(value_at(plane, dx, dy) - coordinate * UV_ONE * inverse_z)
    return error * f32(size) < inverse_z * (FLAT_TEXELS * UV_ONE)


@spec(inline=True)
def continues_to(
    engine: Engine, paint: Paint, planes: Planes, triangle: Triangle, vertex: i32, variant: Const[Variant]
) -> bool:
    """Whether a triangle's planes hold at another vertex too."""
    dx, dy = engine.screen_x[vertex] - planes.origin_x, engine.screen_y[vertex] - planes.origin_y
    inverse_z = engine.inverse_z[vertex]
    needs_depth = variant.perspective or variant.fog or variant.depth_test or variant.shader is not None
    if needs_depth and not abs(value_at(planes.inverse_z, dx, dy) - inverse_z) < FLAT_DEPTH * inverse_z:
        return False
    if not variant.mapped:
        return True
    weight = inverse_z if variant.perspective else 1.0
    u = engine.u[vertex] - repeats_of(engine.u[triangle.a], variant)
    v = engine.v[vertex] - repeats_of(engine.v[triangle.a], variant)
    return maps_to(planes.u, dx, dy, u, weight, paint.sampler.width) and maps_to(
        planes.v, dx, dy, v, weight, paint.sampler.height
    )


@spec(inline=True)
def trace_edge(upper: Point, under: Point, top: i32, bottom: i32, columns: i32, out: Array[i16]) -> None:
    """Write how many pixels lie right of the edge. Counted that way, truncating rounds as the fill rule asks."""
    first, last = ceil_int(max(upper.y, f32(top))), ceil_int(min(max(under.y, 0.0), f32(bottom)))
    if top <= first < last:
        edge = edge_down(upper, under)
        mirrored = Edge(f32(columns) - edge.x, edge.y, -edge.x_per_y)
        height = f32(first)
        for row in range(first - top, last - top):
            out[2 * row] = clamp(saturating_int(x_at(mirrored, height)), 0, columns)
            height += 1.0


@spec(inline=False)
def trace_polygon(engine: Engine, polygon: Polygon, top: i32, bottom: i32, edges: Array[i16]) -> None:
    """Write the left and right edge of each of these rows. Clockwise, the edges that go down are on the right."""
    a, b, c, d = polygon
    clockwise = i32(turn_of(point_of(engine, a), point_of(engine, b), point_of(engine, c)) > 0.0)
    start = point_of(engine, d)
    for _ in range(3 if c == d else 4):
        end = point_of(engine, a)
        upper, under, side = start, end, clockwise
        if end.y < start.y:
            upper, under, side = end, start, 1 - clockwise
        trace_edge(upper, under, top, bottom, engine.columns, offset(edges, side))
        start = end
        a, b, c = b, c, d


@spec(inline=False)
def stays_inside(values: Array[f32], polygon: Polygon, size: i32) -> bool:
    """By an eighth of a texel, which is as far as a stretch strays."""
    a, b, c, d = values[polygon.a], values[polygon.b], values[polygon.c], values[polygon.d]
    farthest = max(abs(a - 0.5), abs(b - 0.5), abs(c - 0.5), abs(d - 0.5))
    return (0.5 - farthest) * f32(size) > 0.125


@spec(inline=True)
def pace_of(
    engine: Engine, paint: Paint, planes: Planes, polygon: Polygon, top: i32, bottom: i32, variant: Const[Variant]
) -> Pace:
    reach = 0.0
    if variant.perspective or variant.fog:
        inverse_z = engine.inverse_z
        least = min(inverse_z[polygon.a], inverse_z[polygon.b], inverse_z[polygon.c], inverse_z[polygon.d])
        reach = reach_of(paint, planes, top, bottom, least, variant)
    sampler = paint.sampler
    return Pace(
        reach,
        variant.gains_by_not_clamping
        and stays_inside(engine.u, polygon, sampler.width)
        and stays_inside(engine.v, polygon, sampler.height),
    )


@spec(inline=False)
def claim_rows(engine: Engine, worker: Worker, edges: Array[i16], top: i32, bottom: i32) -> Claimed:
    """List the uncovered parts of rows from `top` on, until the list may have no room for another row's."""
    columns = engine.columns
    words = words_per_row(columns)
    coverage = offset(worker.coverage, (top - worker.top) * words)
    count = 0
    while top < bottom and count < GAPS_AT_ONCE:
        start, stop = columns - edges[0], columns - edges[1]
        while start < stop:
            start, end = claim_gap(coverage, start, stop)
            if start >= stop:
                break
            gap = worker.gaps[count]
            gap.y = top
            gap.start = start
            gap.stop = end
            count += 1
            start = end
        edges = offset(edges, 2)
        coverage = offset(coverage, words)
        top += 1
    return Claimed(count, top)


@spec(inline=True)
def span_at(engine: Engine, worker: Worker, top: i32, index: i32, variant: Const[Variant]) -> Extent:
    if variant.front_to_back:
        gap = worker.gaps[index]
        return Extent(gap.y, gap.start, gap.stop)
    return Extent(top + index, engine.columns - worker.edges[2 * index], engine.columns - worker.edges[2 * index + 1])


@spec(inline=True)
def draw_spans(
    engine: Engine,
    worker: Worker,
    paint: Paint,
    planes: Planes,
    pace: Pace,
    top: i32,
    bottom: i32,
    alpha: i32,
    variant: Const[Variant],
) -> None:
    y = top
    while y < bottom:
        first = y
        if variant.front_to_back:
            count, y = claim_rows(engine, worker, offset(worker.edges, 2 * (y - top)), y, bottom)
        else:
            count, y = bottom - top, bottom
        for index in range(count):
            span = span_at(engine, worker, first, index, variant)
            if variant.front_to_back or span.start < span.stop:
                row = row_of(engine, worker, paint, span.y, f32(span.y) - planes.origin_y, alpha, variant)
                step_span(engine, paint, planes, pace, row, span.start, span.stop, variant)
        if variant.sampling.filter == Filter.CACHED and engine.probe_y != NONE:
            for index in range(count):
                span = span_at(engine, worker, first, index, variant)
                row = row_of(engine, worker, paint, span.y, f32(span.y) - planes.origin_y, alpha, variant)
                probe_span(engine, paint, planes, row, span.start, span.stop, variant)


@spec(inline=False)
def paint_apart(engine: Engine, draw: Draw, variant: Const[Variant]) -> Paint:
    """Inlined, GCC would add a texture's offset to its table's address again for each pixel."""
    return paint_of(engine, draw, variant)


@spec
def draw_field_run(engine: Engine, worker: Worker, first: i32, last: i32, variant: Const[Variant]) -> None:
    """As `raster.draw_run`."""
    triangles, order = engine.triangles, engine.order
    draw = engine.draws[triangles[order[first]].draw]
    paint = paint_apart(engine, draw, variant)
    environment = engine.materials[draw.material].environment != 0
    index = first
    while index < last:
        triangle = triangles[order[index]]
        index += 1
        polygon = Polygon(triangle.a, triangle.b, triangle.c, triangle.c)
        top, bottom = triangle.top, triangle.bottom
        # Neighbours pair up whether or not they are flat, so that bands agree on the pairs without their planes.
        other = triangle
        if variant.tint in (Tint.NONE, Tint.FLAT) and index < last and not environment:
            following = triangles[order[index]]
            if variant.tint == Tint.NONE or engine.tints[following.a] == engine.tints[triangle.a]:
                polygon = joined(triangle, following)
                if polygon.d != polygon.c:
                    other = following
                    top, bottom = min(top, other.top), max(bottom, other.bottom)
                    index += 1
        while top < worker.bottom and bottom > worker.top:
            planes = planes_of(engine, triangle, environment, variant)
            parted = polygon.d != polygon.c and not (
                is_convex(engine, polygon) and continues_to(engine, paint, planes, triangle, polygon.d, variant)
            )
            if parted:
                polygon = Polygon(triangle.a, triangle.b, triangle.c, triangle.c)
                top, bottom = triangle.top, triangle.bottom
            pace = pace_of(engine, paint, planes, polygon, top, bottom, variant)
            top, bottom = max(top, worker.top), min(bottom, worker.bottom)
            trace_polygon(engine, polygon, top, bottom, worker.edges)
            draw_spans(engine, worker, paint, planes, pace, top, bottom, triangle.alpha, variant)
            if not parted:
                break
            triangle = other
            polygon = Polygon(other.a, other.b, other.c, other.c)
            top, bottom = other.top, other.bottom
