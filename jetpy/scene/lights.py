"""Lights. They are nodes, so a parent carries, turns and hides them."""

from typing import Any

from jetpy.scene import values
from jetpy.scene.node import Node
from jetpy.scene.properties import animated


class Light(Node):
    color: Any = values.animated_color()
    intensity: Any = values.animated_level(255.0)


class AmbientLight(Light):
    """Light from everywhere. A lit scene with none gets this default."""

    color: Any = values.animated_color((90.0, 90.0, 90.0))

    def __init__(self, color: Any = (90, 90, 90), **properties: Any) -> None:
        super().__init__(color=color, **properties)


class DirectionalLight(Light):
    """A distant light, in the direction (cos e cos a, sin e, cos e sin a) for `azimuth` a and `elevation` e in degrees.

    By default it is above and left of a camera that faces +Z.
    """

    azimuth: Any = animated(values.angle, -115.0)
    elevation: Any = animated(values.angle, 40.0)


class PointLight(Light):
    """A lamp at `position`, whose light fades to nothing at `range`; 0 means no fall-off."""

    range: Any = animated(values.not_negative, 0.0)
