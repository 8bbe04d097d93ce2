"""The scene tree: containers, and nodes that have a place in space."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from jetpy.errors import JetpyError
from jetpy.scene import values
from jetpy.scene.material import Material
from jetpy.scene.properties import Editable, animated, fixed
from jetpy.scene.tracks import value_at

T = TypeVar("T")


class Container(Editable):
    """Something that objects can be added to. One object may be added in several places."""

    def __init__(self, **properties: Any) -> None:
        self._children: list[Any] = []
        super().__init__(**properties)

    @property
    def children(self) -> tuple[Any, ...]:
        return tuple(self._children)

    def add(self, child: T, *more: Any) -> T:
        """Add objects, or lists of them, and return the first argument."""
        additions = list(flatten((child, *more)))
        for addition in additions:
            self._admit(addition)
            if isinstance(addition, Container) and self in addition.members():
                raise JetpyError(f"cannot add {addition!r} to {self!r}: it would then contain itself")
        self._children += additions
        self._announce("children")
        return child

    def remove(self, *children: Any) -> None:
        """Take out objects that were added here."""
        remaining = list(self._children)
        for child in flatten(children):
            if child not in remaining:
                raise JetpyError(f"cannot remove {child!r}: it was not added to {self!r}")
            remaining.remove(child)
        self._children = remaining
        self._announce("children")

    def walk(self) -> Iterator[Any]:
        """This object and everything under it, parents first."""
        pending: list[Any] = [self]
        while pending:
            yield (item := pending.pop())
            if isinstance(item, Container):
                pending += reversed(item._children)

    def members(self) -> dict[Any, None]:
        """This object and everything under it, children first, and each once however often it was added."""
        return children_first(self, lambda item: item._children if isinstance(item, Container) else ())

    def find(self, name: str) -> Any:
        """The first object with this name."""
        for item in self.walk():
            if vars(item).get("name") == name:
                return item
        raise JetpyError(f"nothing in {self!r} is named {name!r}")

    def placements(self, time: float = 0.0) -> Iterator[tuple["Node", NDArray[np.float64]]]:
        """Each node from here down, with the 4x4 matrix that takes it to the space that this object lies in."""
        pending: list[tuple[Any, NDArray[np.float64]]] = [(self, np.identity(4))]
        while pending:
            item, matrix = pending.pop()
            if isinstance(item, Node):
                matrix = matrix @ item.matrix(time)
                yield item, matrix
            if isinstance(item, Container):
                pending += ((child, matrix) for child in reversed(item._children))

    def copy(self, **overrides: Any) -> Self:
        twin = super().copy(**overrides)
        twin._children = list(self._children)
        return twin

    def _admit(self, child: Any) -> None:
        if not isinstance(child, Node) or child._TOP_LEVEL:
            raise JetpyError(
                f"cannot add {child!r} to {self!r}: a node holds meshes, groups, lights, emitters and mirrors. "
                "Sprites and cuts belong to the scene, and a camera follows a node through Camera(parent=...)"
            )


class Node(Container):
    """Something with a place: scaled, then rotated in degrees about X, Y and Z in turn, then moved.

    `alpha` (0..255) and `visible` apply to children too. `layer`, `group` and `sort` set the drawing order, and come
    from the parent when None. `bias` draws it as if that much nearer. `fade_in` and `fade_out` are (near, far)
    distances from the camera.
    """

    position: Any = animated(values.vector, values.ORIGIN)
    rotation: Any = animated(values.angles, values.ORIGIN)
    scale: Any = animated(values.per_axis, (1.0, 1.0, 1.0))
    alpha: Any = values.animated_level(255.0)
    visible: Any = values.animated_flag(True)
    name: str = fixed(values.text, "")
    layer: str | None = fixed(values.optional(values.choice("background", "normal", "overlay")))
    group: int | None = fixed(values.optional(values.whole(-(2**31), 2**31 - 1)))
    sort: str | None = fixed(values.optional(values.choice("triangles", "mesh", "together", "none")))
    bias: float = fixed(values.number, 0.0)
    billboard: bool = fixed(values.flag, False)
    fade_in: tuple[float, float] | None = fixed(values.optional(values.interval))
    fade_out: tuple[float, float] | None = fixed(values.optional(values.interval))

    _TOP_LEVEL = False

    def instance(self, **overrides: Any) -> Self:
        """A copy of this node and its children that shares their geometry and materials."""
        twins = {item: item.copy() for item in self.walk()}
        for twin in twins.values():
            if isinstance(twin, Container):
                twin._children = [twins[child] for child in twin._children]
            if isinstance(twin, Mirror):
                twin.subjects = [twins.get(subject, subject) for subject in twin.subjects]
        return twins[self].update(**overrides)

    def matrix(self, time: float = 0.0) -> NDArray[np.float64]:
        """The 4x4 matrix from this node's space to its parent's."""
        angles = np.radians(value_at(self.rotation, time))
        (sin_x, sin_y, sin_z), (cos_x, cos_y, cos_z) = np.sin(angles), np.cos(angles)
        about_x = np.array([[1, 0, 0], [0, cos_x, -sin_x], [0, sin_x, cos_x]])
        about_y = np.array([[cos_y, 0, sin_y], [0, 1, 0], [-sin_y, 0, cos_y]])
        about_z = np.array([[cos_z, -sin_z, 0], [sin_z, cos_z, 0], [0, 0, 1]])
        matrix = np.identity(4)
        matrix[:3, :3] = about_z @ about_y @ about_x * value_at(self.scale, time)
        matrix[:3, 3] = value_at(self.position, time)
        return matrix


class Group(Node):
    """Nodes that move, fade and hide together."""

    def __init__(self, *children: Any, **properties: Any) -> None:
        super().__init__(**properties)
        self.add(children)


def _subjects(value: Any) -> tuple[Node, ...]:
    return tuple(map(values.instance_of(Node), flatten([value])))


class Mirror(Node):
    """Reflects the meshes in `subjects` in its own plane y = 0, seen through `size` = (width, depth) if given.

    The subjects must be in the scene too. Lay a translucent floor on the plane to tint the reflection.
    """

    subjects: Any = fixed(_subjects, ())
    size: tuple[float, float] | None = fixed(values.optional(values.several(values.positive, 2, "(width, depth)")))

    def __init__(self, subjects: Any, **properties: Any) -> None:
        super().__init__(subjects=subjects, **properties)

    def _admit(self, child: Any) -> None:
        raise JetpyError("a Mirror has no children: add them to the scene, and name them in its subjects")


class Emitter(Node):
    """`count` particles, born evenly in time inside `box`, each lasting `life` seconds.

    Each component of `velocity` varies by ± `velocity_spread`, and `gravity` pulls along the local -Y. A particle is a
    streak `streak` seconds long and `width` pixels wide. `material` gives its alpha and blend.
    """

    count: int = fixed(values.whole(0, 1_000_000), 200)
    life: float = fixed(values.positive, 1.0)
    velocity: Any = fixed(values.vector, (0.0, 1.0, 0.0))
    velocity_spread: Any = fixed(values.per_axis, values.ORIGIN)
    box: Any = fixed(values.per_axis, values.ORIGIN)
    gravity: float = fixed(values.number, 0.0)
    color: Any = fixed(values.color, values.WHITE)
    end_color: Any = fixed(values.optional(values.color))
    streak: float = fixed(values.not_negative, 0.03)
    width: float = fixed(values.between(0, 4096), 2.0)
    material: Material | None = fixed(values.optional(values.instance_of(Material)))
    seed: int = fixed(values.whole(0, 2**31 - 1), 0)


def children_first(root: T, children_of: Callable[[T], Iterable[T]]) -> dict[T, None]:
    """The ordered set of all that `root` leads to. It does not recurse, so a tree may be of any depth."""
    finished: dict[T, None] = {}
    met = {root}
    path = [(root, iter(children_of(root)))]
    while path:
        for child in path[-1][1]:
            if child not in met:
                met.add(child)
                path.append((child, iter(children_of(child))))
                break
        else:
            finished[path.pop()[0]] = None
    return finished


def flatten(items: Iterable[Any]) -> Iterator[Any]:
    """The objects in nested lists, tuples and generators."""
    for item in items:
        if isinstance(item, list | tuple | Iterator):
            yield from flatten(item)
        else:
            yield item
