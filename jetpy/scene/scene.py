"""The scene and its cuts."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from jetpy.errors import JetpyError
from jetpy.scene import values
from jetpy.scene.camera import Camera, Controller
from jetpy.scene.node import Container, Group, Node
from jetpy.scene.properties import Editable, Property, fixed
from jetpy.scene.sprites import Sprite
from jetpy.scene.tracks import Formula, Track

LONGEST = 86400
_seconds = values.between(0, LONGEST)


def _background(value: Any) -> tuple[values.Vector, ...]:
    """One colour, or several from top to bottom. Three bare numbers are one colour."""
    if isinstance(value, list | tuple | np.ndarray) and len(value):
        bare = all(isinstance(item, int | float | np.number) for item in value)
        if not (bare and len(value) == 3):
            return tuple(map(values.color, value))
    return (values.color(value),)


class Fog(Editable):
    """Surfaces fade between the depths `near` and `far`: to `color`, or to the background if that is None."""

    near: float = fixed(values.not_negative, 0.0)
    far: float = fixed(values.positive, 1.0)
    color: Any = fixed(values.optional(values.color))

    def __init__(self, near: float, far: float, color: Any = None) -> None:
        super().__init__(near=near, far=far, color=color)

    def _check(self, changed: dict[str, Any]) -> None:
        if self.far <= self.near:
            raise JetpyError(f"Fog.far ({self.far:g}) must be beyond Fog.near ({self.near:g})")


class Effect(Editable):
    """A pass over the finished picture."""


class Cut(Group):
    """Nodes and sprites shown from `start` to `end`, with its own camera and background if it has them.

    The tracks of its nodes, sprites and camera count seconds from `start`.
    """

    start: float = fixed(_seconds, 0.0)
    end: float = fixed(_seconds, 1.0)
    camera: Any = fixed(values.optional(values.instance_of(Camera)))
    background: Any = fixed(values.optional(_background))

    _TOP_LEVEL = True

    def __init__(self, start: float, end: float, **properties: Any) -> None:
        super().__init__(start=start, end=end, **properties)

    def _check(self, changed: dict[str, Any]) -> None:
        if self.end <= self.start:
            raise JetpyError(f"a cut must end after it starts, not run from {self.start:g} to {self.end:g} s")

    def _admit(self, child: Any) -> None:
        if not isinstance(child, Sprite):
            super()._admit(child)


class _Duration(Property):
    """Reads as the length that was set or, failing that, as the end of the last key or cut."""

    def __get__(self, scene: "Scene | None", owner: type) -> Any:
        if scene is None:
            return self
        if (length := vars(scene)["duration"]) is not None:
            return length
        ends = [track.end for cut, track in scene.clocked_animations() if cut is None and isinstance(track, Track)]
        return max([0.0, *ends, *(cut.end for cut in scene.cuts)])

    def __set__(self, scene: "Scene", value: Any) -> None:
        scene.update(duration=value)


class Scene(Container):
    """Everything that is drawn, and when.

    `depth` is "buffer", or "painter" to draw far to near, in `buckets` depth steps if given. `background` is a colour,
    or a list of them from top to bottom. `highlights` lists the (start, end) passages of a short preview. `canvas` is
    the size that sprite coordinates refer to. `crt` darkens odd rows.
    """

    depth: str = fixed(values.choice("buffer", "painter"), "buffer")
    background: Any = fixed(_background, (values.ORIGIN,))
    duration: Any = _Duration(values.optional(_seconds), None)
    camera: Camera = fixed(values.instance_of(Camera))
    buckets: int | None = fixed(values.optional(values.whole(1, 65536)))
    highlights: Any = fixed(values.several(values.interval, wanted="a list of (start, end)"), ())
    canvas: tuple[int, int] | None = fixed(values.optional(values.several(values.whole(1, 16384), 2, "(w, h)")))
    fog: Fog | None = fixed(values.optional(values.instance_of(Fog)))
    effects: Any = fixed(values.several(values.instance_of(Effect)), ())
    crt: int = fixed(values.whole(0, 255), 0)
    controller: Controller | None = fixed(values.optional(values.instance_of(Controller)))
    name: str = fixed(values.text, "")

    def __init__(self, *children: Any, **properties: Any) -> None:
        super().__init__(**({"camera": Camera((0, 0, -5))} | properties))
        self.add(children)

    @property
    def cuts(self) -> tuple[Cut, ...]:
        return tuple(child for child in self._children if isinstance(child, Cut))

    def cut(self, start: float, end: float, **properties: Any) -> Cut:
        """Add a Cut, and return it."""
        return self.add(Cut(start, end, **properties))

    def clocked_animations(self) -> Iterator[tuple[Cut | None, Track | Formula]]:
        """Every track and function, with the cut on whose clock it runs; None for the scene's own."""
        owners: list[tuple[Cut | None, Any]] = [(None, self.camera)]
        for child in self._children:
            cut = child if isinstance(child, Cut) else None
            owners += ((cut, item) for item in (child.members() if isinstance(child, Node) else [child]))
        owners += ((cut, cut.camera) for cut in self.cuts if cut.camera)
        materials = {vars(owner).get("material") for _, owner in owners} - {None}
        owners += ((None, owner) for owner in (*materials, *self.effects))
        return ((cut, animation) for cut, owner in owners for animation in owner.animations())

    def sample_functions(self) -> None:
        """Sample every function of time now, so that it can be stored as keys."""
        duration = self.duration
        for cut, animation in self.clocked_animations():
            if isinstance(animation, Formula):
                animation.keys(duration if cut is None else cut.end - cut.start)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """For notebooks. Drawing is a higher layer's job, so this asks for it by its public name."""
        import jetpy

        return jetpy.show(self)._repr_mimebundle_(**options)

    def __getstate__(self) -> dict[str, Any]:
        self.sample_functions()
        # Pickle recurses, so in a deep tree it must meet each child before its parent.
        return {"_members": list(self.members())[:-1], **super().__getstate__()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        del state["_members"]
        super().__setstate__(state)

    def _admit(self, child: Any) -> None:
        if isinstance(child, Camera):
            raise JetpyError("a camera is not added: write scene.camera = camera")
        if not isinstance(child, Node | Sprite):
            raise JetpyError(f"cannot add {child!r}: a scene holds meshes, groups, lights, emitters, sprites and cuts")
