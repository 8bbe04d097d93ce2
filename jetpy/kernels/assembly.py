"""From the list of draws to triangles in drawing order."""

from jetpy.kernels.camera import VIEW_BOUNDS
from jetpy.kernels.clipping import clip_face, mark_outside
from jetpy.kernels.particles import emit_particles
from jetpy.kernels.placing import bound_by_mirror, stretch_of
from jetpy.kernels.sorting import sort_by_key, sort_far_to_near
from jetpy.kernels.state import Draw, Engine, Trait
from jetpy.kernels.tables import NONE, Cull, Sort
from jetpy.kernels.triangles import add_triangle, batch_of, has_room
from jetpy.kernels.vectors import move
from jetpy.kernels.vertices import handedness, shade_vertices
from jetpy.spec import f32, i32, lanes, offset, spec

RUN_LENGTH = 64


@spec
def emit_faces(engine: Engine, number: i32, cull: i32) -> None:
    draw = engine.draws[number]
    geometry = engine.geometries[draw.geometry]
    if not has_room(engine, geometry.vertex_count, geometry.face_count):
        return
    first = engine.vertex_count
    engine.vertex_count += geometry.vertex_count
    shade_vertices(engine, draw, first, cull == Cull.FRONT)

    view_from_local = engine.places[draw.node].view_from_local
    bound_count = VIEW_BOUNDS if draw.source == draw.node else bound_by_mirror(engine, engine.nodes[draw.node].parent)
    radius = geometry.radius * stretch_of(view_from_local)
    crosses_bounds = mark_outside(engine, draw, bound_count, move(view_from_local, geometry.center), radius)
    facing = f32(cull) * handedness(view_from_local)
    margin = 1.0 if engine.traits[draw.shader] & Trait.WIREFRAME != 0 else 0.0
    batch = batch_of(engine, number, draw.alpha, facing, margin)
    faces = offset(engine.faces, geometry.faces)
    outside = engine.outside
    before = engine.triangle_count
    count = before
    for face in range(geometry.face_count):
        a, b, c = faces[3 * face], faces[3 * face + 1], faces[3 * face + 2]
        if crosses_bounds and outside[a] | outside[b] | outside[c] != 0:
            if outside[a] & outside[b] & outside[c] == 0:
                engine.triangle_count = count
                clip_face(engine, batch, first, face, bound_count)
                count = engine.triangle_count
        else:
            count = add_triangle(engine, count, batch, first + a, first + b, first + c, face)
    engine.triangle_count = count
    if count == before:
        engine.vertex_count = first


@spec
def emit_mesh(engine: Engine, number: i32) -> None:
    """Each side of a lit surface has its own light, so a mesh that shows both is shaded twice."""
    draw = engine.draws[number]
    cull = engine.materials[draw.material].cull
    if cull == Cull.NONE and engine.traits[draw.shader] & Trait.LIT != 0:
        emit_faces(engine, number, Cull.FRONT)
        cull = Cull.BACK
    emit_faces(engine, number, cull)


@spec
def order_draws(engine: Engine) -> None:
    """By rank. Where the depth buffer decides, what ends nearest goes first, so that few hidden pixels are shaded."""
    order = engine.draw_order
    count = engine.draw_count
    for index in range(count):
        order[index] = index
        engine.sort_keys[index] = engine.draws[index].rank
        engine.sort_depths[index] = -engine.draws[index].depth - engine.draws[index].radius
    sort_by_key(engine, order, count)
    start = 0
    while start < count and engine.header[0].depth_buffer != 0:
        stop = rank_end(engine, start)
        if not needs_sorting(engine, engine.draws[order[start]]):
            sort_far_to_near(engine, offset(order, start), stop - start, 0)
        start = stop


@spec
def rank_end(engine: Engine, start: i32) -> i32:
    order = engine.draw_order
    stop = start + 1
    while stop < engine.draw_count and engine.draws[order[stop]].rank == engine.draws[order[start]].rank:
        stop += 1
    return stop


@spec(inline=True)
def needs_sorting(engine: Engine, draw: Draw) -> bool:
    return engine.nodes[draw.node].depth_test == 0 or draw.rank & 1 != 0


@spec
def sort_triangles(engine: Engine, start: i32) -> None:
    """Order those from `start` on far to near. Triangles that are not to be sorted go first, as they came."""
    order = offset(engine.order, start)
    unsorted = 0
    count = 0
    for index in range(start, engine.triangle_count):
        if engine.nodes[engine.draws[engine.triangles[index].draw].node].sort == Sort.NONE:
            order[unsorted] = index
            unsorted += 1
    for index in range(start, engine.triangle_count):
        triangle = engine.triangles[index]
        draw = engine.draws[triangle.draw]
        sort = engine.nodes[draw.node].sort
        if sort == Sort.NONE:
            continue
        depth = draw.depth
        if sort == Sort.TRIANGLES:
            total = engine.view_z[triangle.a] + engine.view_z[triangle.b] + engine.view_z[triangle.c]
            depth = total * (1.0 / 3.0) - engine.nodes[draw.source].bias
        engine.sort_depths[index] = depth
        order[unsorted + count] = index
        count += 1
    sort_far_to_near(engine, offset(order, unsorted), count, engine.header[0].buckets)


@spec
def gather_runs(engine: Engine) -> None:
    """Group the ordered triangles, so that a band can pass over many at once and a shader is set up once for many."""
    order = engine.order
    count = engine.triangle_count
    if engine.front_to_back != 0:
        for index in range(count >> 1):
            order[index], order[count - 1 - index] = order[count - 1 - index], order[index]
    engine.waterline = engine.rows
    runs = 0
    index = 0
    while index < count:
        run = engine.runs[runs]
        run.first = index
        draw = engine.triangles[order[index]].draw
        top, bottom = engine.rows, 0
        limit = min(index + RUN_LENGTH, count)
        while index < limit and engine.triangles[order[index]].draw == draw:
            top = min(top, engine.triangles[order[index]].top)
            bottom = max(bottom, engine.triangles[order[index]].bottom)
            index += 1
        run.top = top
        run.bottom = bottom
        runs += 1
        if engine.traits[engine.draws[draw].shader] & Trait.WATER != 0:
            engine.waterline = min(engine.waterline, top)
    engine.runs[runs].first = count
    engine.run_count = runs


@spec
def assemble(engine: Engine) -> None:
    engine.vertex_count = 0
    engine.triangle_count = 0
    order_draws(engine)
    order = engine.order
    start = 0
    while start < engine.draw_count:
        stop = rank_end(engine, start)
        first_triangle = engine.triangle_count
        for index in range(start, stop):
            number = engine.draw_order[index]
            if engine.draws[number].geometry == NONE:
                emit_particles(engine, number)
            else:
                emit_mesh(engine, number)
        if needs_sorting(engine, engine.draws[engine.draw_order[start]]):
            sort_triangles(engine, first_triangle)
        else:
            for triangle in lanes(first_triangle, engine.triangle_count):
                order[triangle] = triangle
        start = stop
    gather_runs(engine)
