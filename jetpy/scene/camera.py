"""The camera, and the limits of steering it by hand."""

from typing import Any

from jetpy.errors import JetpyError
from jetpy.scene import values
from jetpy.scene.node import Node
from jetpy.scene.properties import Editable, animated, fixed


class Camera(Editable):
    """Angles are in degrees. Yaw 0 faces +Z and 90 faces +X; positive pitch looks down; `fov` is horizontal.

    `look_at`, a point, replaces yaw and pitch. With a `parent` node, all of these are in that node's space.
    """

    position: Any = animated(values.vector, values.ORIGIN)
    yaw: Any = animated(values.angle, 0.0)
    pitch: Any = animated(values.angle, 0.0)
    roll: Any = animated(values.angle, 0.0)
    fov: Any = animated(values.between(0.01, 179), 60.0)
    look_at: Any = animated(values.optional(values.vector), None, keys=values.vector)
    near: float | None = fixed(values.optional(values.positive))
    far: float | None = fixed(values.optional(values.positive))
    parent: Node | None = fixed(values.optional(values.instance_of(Node)))

    def __init__(self, position: Any = values.ORIGIN, **properties: Any) -> None:
        super().__init__(position=position, **properties)

    def _check(self, changed: dict[str, Any]) -> None:
        if self.near and self.far and self.far <= self.near:
            raise JetpyError(f"Camera.far ({self.far:g}) must be beyond Camera.near ({self.near:g})")


def _box(value: Any) -> tuple[values.Vector, values.Vector]:
    low, high = values.several(values.vector, 2, "two corners")(value)
    if any(start > end for start, end in zip(low, high, strict=True)):
        raise values.refusal("boxes, each given by its lowest corner and then its highest", value)
    return low, high


class Controller(Editable):
    """Lets seven buttons take the camera over. Speeds are in scene units, or degrees, a second.

    The camera stays in the union of `bounds`, a list of (lowest corner, highest corner) boxes. `floor` =
    ((z, rise), (z, rise)) lifts the bottom of every box, ramping between those two depths.
    """

    speed: float = fixed(values.positive, 1.6)
    fast_speed: float = fixed(values.positive, 4.8)
    turn_speed: float = fixed(values.positive, 84.0)
    pitch_speed: float = fixed(values.positive, 60.0)
    pitch_limit: float = fixed(values.between(0, 90), 78.0)
    resume_time: float = fixed(values.positive, 1.2)
    bounds: Any = fixed(values.several(_box), ())
    floor: Any = fixed(values.optional(values.several(values.pair, 2, "two (z, rise) points")))
