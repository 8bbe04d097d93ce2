"""One row of a triangle: which of its pixels show, and where perspective is worked out exactly."""

from jetpy.kernels.coverage import claim, next_covered, next_uncovered, words_per_row
from jetpy.kernels.hot_cache_probes import probe_span
from jetpy.kernels.paint import Paint
from jetpy.kernels.pixels import STRETCH_BITS, Row, Stretch, knot_at, row_of, shade_pixels
from jetpy.kernels.planes import Plane, Planes, Ramp, value_at
from jetpy.kernels.samplers import UV_ONE
from jetpy.kernels.state import Engine, Worker
from jetpy.kernels.variant import Variant
from jetpy.spec import Const, f32, i32, offset, spec

LONGEST_STRETCH = 64
LONGEST_FOGGY_STRETCH = 16
TEXEL_ERROR = 0.11  # leaves room below 1/8 for the rounding of the ramps


@spec(inline=True)
def texels_per_pixel(plane: Plane, planes: Planes, dy: f32, size: i32) -> f32:
    """How fast a coordinate moves along a row, times (1 / z) squared; which is the same all along it."""
    inverse_z = planes.inverse_z
    return abs(plane.per_x * value_at(inverse_z, 0.0, dy) - value_at(plane, 0.0, dy) * inverse_z.per_x) * f32(size)


@spec(inline=True)
def stretch_length(paint: Paint, planes: Planes, dy: f32, start: i32, stop: i32, variant: Const[Variant]) -> i32:
    """How many pixels a straight line may span.

    With q = 1 / z, a line over n pixels is off by at most |du| |dq| / (4 min q). Here |dq| is n |q'|, and |du| is at
    most n times texels_per_pixel / (min q)**2.
    """
    length = LONGEST_FOGGY_STRETCH if variant.fog else LONGEST_STRETCH
    if variant.perspective:
        inverse_z = planes.inverse_z
        farthest = stop - 1 if inverse_z.per_x < 0.0 else start
        least = value_at(inverse_z, f32(farthest) - planes.origin_x, dy)
        speed = max(
            texels_per_pixel(planes.u, planes, dy, paint.sampler.width),
            texels_per_pixel(planes.v, planes, dy, paint.sampler.height),
        )
        error = speed * abs(inverse_z.per_x) * f32(length * length)
        allowed = least * least * least * (4.0 * TEXEL_ERROR * UV_ONE)
        while length > 1 and error > allowed:
            length >>= 1
            error *= 0.25
    return length


@spec(inline=True)
def ramp_between(start: i32, stop: i32, steps: i32) -> Ramp:
    return Ramp(start << STRETCH_BITS, ((stop - start) << STRETCH_BITS) // steps)


@spec(inline=True)
def shade_span(
    engine: Engine, paint: Paint, planes: Planes, row: Row, start: i32, stop: i32, variant: Const[Variant]
) -> None:
    still = Ramp(0, 0)
    if not variant.fields or not (variant.mapped or variant.fog):
        # Vectors divide for 16 pixels at once, which beats any interpolation.
        shade_pixels(engine, paint, planes, row, Stretch(still, still, still), start, stop, variant)
        return
    knot = knot_at(paint, planes, f32(start) - planes.origin_x, row.dy, variant)
    if not (variant.perspective or variant.fog):
        u = Ramp(knot.u << STRETCH_BITS, i32(planes.u.per_x * (1 << STRETCH_BITS)))
        v = Ramp(knot.v << STRETCH_BITS, i32(planes.v.per_x * (1 << STRETCH_BITS)))
        shade_pixels(engine, paint, planes, row, Stretch(u, v, still), start, stop, variant)
        return
    length = stretch_length(paint, planes, row.dy, start, stop, variant)
    while start < stop:
        # The last knot is the span's last pixel: past it, 1 / z may reach zero.
        end = min(start + length, stop - 1)
        following = knot_at(paint, planes, f32(end) - planes.origin_x, row.dy, variant)
        steps = max(end - start, 1)
        stretch = Stretch(
            ramp_between(knot.u, following.u, steps),
            ramp_between(knot.v, following.v, steps),
            ramp_between(knot.fog, following.fog, steps),
        )
        if end == stop - 1:
            end = stop
        shade_pixels(engine, paint, planes, row, stretch, start, end, variant)
        start = end
        knot = following


@spec(inline=True)
def draw_span(
    engine: Engine,
    worker: Worker,
    paint: Paint,
    planes: Planes,
    y: i32,
    start: i32,
    stop: i32,
    alpha: i32,
    variant: Const[Variant],
) -> None:
    row = row_of(engine, worker, paint, y, f32(y) - planes.origin_y, alpha, variant)
    if not variant.front_to_back:
        shade_span(engine, paint, planes, row, start, stop, variant)
        probe_span(engine, paint, planes, row, start, stop, variant)
        return
    coverage = offset(worker.coverage, (y - worker.top) * words_per_row(engine.columns))
    while True:
        start = next_uncovered(coverage, start, stop)
        if start >= stop:
            return
        end = next_covered(coverage, start, stop)
        claim(coverage, start, end)
        shade_span(engine, paint, planes, row, start, end, variant)
        probe_span(engine, paint, planes, row, start, end, variant)
        if end == stop:
            return
        start = end
