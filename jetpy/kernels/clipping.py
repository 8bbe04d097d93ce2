"""Cutting triangles at the bounds of the view and of mirrors."""

from jetpy.kernels.lighting import as_channels, as_vector, pack_channels, unpack_channels
from jetpy.kernels.maths import mix
from jetpy.kernels.placing import MAX_BOUNDS
from jetpy.kernels.state import Corner, Draw, Engine, HalfSpace, Trait
from jetpy.kernels.triangles import Batch, add_triangle, has_room, nearest_repeat
from jetpy.kernels.vectors import Vec3, between, dot, move
from jetpy.kernels.vertices import positions_of, store_position, vector_at
from jetpy.spec import Array, f32, i32, lanes, offset, spec

MAX_CORNERS = 3 + MAX_BOUNDS


@spec(inline=True)
def height_in(bound: HalfSpace, point: Vec3) -> f32:
    return dot(bound.normal, point) + bound.offset


@spec
def mark_outside(engine: Engine, draw: Draw, bound_count: i32, center: Vec3, radius: f32) -> bool:
    """Note which bounds each vertex is outside, if the mesh's sphere crosses any."""
    positions = positions_of(engine, engine.geometries[draw.geometry])
    view_from_local = engine.places[draw.node].view_from_local
    outside = engine.outside
    crossed = 0
    for number in range(bound_count):
        crossed |= i32(not height_in(engine.bounds[number], center) > radius) << number
    if crossed == 0:
        return False
    for index in lanes(0, positions.count):
        position = move(view_from_local, vector_at(positions, index))
        bits = 0
        for number in range(bound_count):
            if crossed >> number & 1 != 0:
                bits |= i32(not height_in(engine.bounds[number], position) >= 0.0) << number
        outside[index] = bits
    return True


@spec
def corner_of(engine: Engine, draw: Draw, first: i32, index: i32, leader: i32) -> Corner:
    traits = engine.traits[draw.shader]
    local = vector_at(positions_of(engine, engine.geometries[draw.geometry]), index)
    vertex = first + index
    u, v = 0.0, 0.0
    tint = Vec3(0.0, 0.0, 0.0)
    normal = tint
    if traits & Trait.MAPPED != 0:
        u, v = engine.u[vertex], engine.v[vertex]
        if engine.materials[draw.material].environment != 0:
            u = nearest_repeat(u, engine.u[first + leader])
    if traits & Trait.TINTED != 0:
        tint = as_vector(unpack_channels(engine.tints[first + leader if traits & Trait.FLAT != 0 else vertex]))
    if traits & Trait.PHONG != 0:
        normal = as_vector(unpack_channels(engine.normals[vertex]))
    return Corner(move(engine.places[draw.node].view_from_local, local), u, v, tint, normal)


@spec
def store_corner(engine: Engine, traits: i32, vertex: i32, corner: Corner) -> None:
    store_position(engine, engine.lens, vertex, corner.position)
    if traits & Trait.MAPPED != 0:
        engine.u[vertex] = corner.u
        engine.v[vertex] = corner.v
    if traits & Trait.TINTED != 0:
        engine.tints[vertex] = pack_channels(as_channels(corner.tint, 1023))
    if traits & Trait.PHONG != 0:
        engine.normals[vertex] = pack_channels(as_channels(corner.normal, 1023))


@spec(inline=True)
def crossing(inside: Corner, outside: Corner, share: f32) -> Corner:
    return Corner(
        between(inside.position, outside.position, share),
        mix(inside.u, outside.u, share),
        mix(inside.v, outside.v, share),
        between(inside.tint, outside.tint, share),
        between(inside.normal, outside.normal, share),
    )


@spec
def cut_polygon(corners: Array[Corner], count: i32, bound: HalfSpace, kept: Array[Corner]) -> i32:
    kept_count = 0
    before = count - 1
    before_height = height_in(bound, corners[before].position)
    for index in range(count):
        height = height_in(bound, corners[index].position)
        if (height >= 0.0) != (before_height >= 0.0) and kept_count < MAX_CORNERS:
            # Always from the inside outwards, so that both triangles on an edge find the very same point.
            inside, outside = before, index
            share = before_height / (before_height - height)
            if height >= 0.0:
                inside, outside = index, before
                share = height / (height - before_height)
            kept[kept_count] = crossing(corners[inside], corners[outside], share)
            kept_count += 1
        if height >= 0.0 and kept_count < MAX_CORNERS:
            kept[kept_count] = corners[index]
            kept_count += 1
        before = index
        before_height = height
    return kept_count


@spec(inline=False)
def clip_face(engine: Engine, batch: Batch, first: i32, face: i32, bound_count: i32) -> None:
    draw = engine.draws[batch.draw]
    geometry = engine.geometries[draw.geometry]
    numbers = offset(engine.faces, geometry.faces + 3 * face)
    corners = engine.corners
    spare = offset(corners, MAX_CORNERS)
    crossed = 0
    for index in range(3):
        corners[index] = corner_of(engine, draw, first, numbers[index], numbers[0])
        crossed |= engine.outside[numbers[index]]
    count = 3
    for number in range(bound_count):
        if crossed >> number & 1 != 0:
            count = cut_polygon(corners, count, engine.bounds[number], spare)
            corners, spare = spare, corners
            if count < 3:
                return
    # The faces still to come were promised a triangle each.
    if not has_room(engine, count, count - 2 + geometry.face_count - face):
        return
    start = engine.vertex_count
    for index in range(count):
        store_corner(engine, engine.traits[draw.shader], start + index, corners[index])
    before = engine.triangle_count
    for vertex in range(start + 2, start + count):
        engine.triangle_count = add_triangle(engine, engine.triangle_count, batch, start, vertex - 1, vertex, face)
    if engine.triangle_count > before:
        engine.vertex_count += count
