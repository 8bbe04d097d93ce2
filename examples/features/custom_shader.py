"""A custom shader: drifting lava, with a glowing rim."""

import jetpy
from jetpy.shader import Fragment, i32, mix_colors, noise, rgb, sin_cos, smoothstep, spec


@spec
def lava(pixel: Fragment) -> i32:
    sin, cos = sin_cos(360.0 * pixel.u)  # round the sphere with no seam
    x, y = 2.5 * cos + 9.0 * pixel.v, 2.5 * sin - 5.0 * pixel.v + 0.4 * pixel.time
    crack = abs(0.7 * noise(x, y) + 0.3 * noise(3.0 * x, 3.0 * y) - 0.5)
    molten = mix_colors(rgb(255, 240, 140), rgb(230, 50, 0), smoothstep(0.0, 0.05, crack))
    surface = mix_colors(molten, pixel.color, smoothstep(0.04, 0.11, crack))
    return mix_colors(surface, rgb(255, 110, 20), smoothstep(-0.6, -0.05, pixel.normal.z))


def build():
    rock = jetpy.Material("#585060", shading="phong", shader=lava)
    planet = jetpy.sphere(1.5, 48, rotation=jetpy.Track({0: (0, 0, 15), 12: (0, 120, 15)}), material=rock)
    return jetpy.Scene(planet, background=["black", "#200c10"])
