"""The chapel's surfaces, grouped so that painter order is right from anywhere in the room.

The glass is drawn first, then the recesses, then the walls that frame them. The shell is convex, so its parts may come
in any order. Recesses and furnishings are sorted by distance, and within each a face comes after those it can hide.
"""

from itertools import pairwise

import numpy as np

from . import furniture, masonry, plan
from .faces import Face, Part, X, Y, Z, face, panel, stitch

GLASS, RECESSES, SHELL, FURNISHINGS = range(4)
SIDES = {"left": -1, "right": 1}


def parts() -> list[Part]:
    shell = [*_floor(), *_end_walls(), _ceiling()]
    others = [_porch(), _rose_recess(), _steps(), _altar()]
    for name, side in SIDES.items():
        shell += _side_walls(name, side)
        others += [_recess(name, side, number) for number in range(len(plan.WINDOWS))]
        others += [_half_arch(name, side, z) for z in plan.ARCHES]
        others += [_pew(name, side, z) for z in plan.PEWS]
    stitch([face for part in shell for face in part.faces])
    return [*shell, *others]


def _rectangle(half_width: float, y: float, near: float, far: float) -> list[tuple[float, float, float]]:
    return [(-half_width, y, near), (half_width, y, near), (half_width, y, far), (-half_width, y, far)]


def _across(outline: np.ndarray, z: float) -> np.ndarray:
    return np.array([(x, y, z) for x, y in outline], float)


def lengthwise(outline: np.ndarray, x: float, z: float) -> np.ndarray:
    """Stand a (z, y) outline parallel to the side walls."""
    return np.array([(x, y, z + offset) for offset, y in outline], float)


def _floor() -> list[Part]:
    """It runs a little way under the steps."""
    spans = {"front floor": (-8.5, -2.5), "rear floor": (plan.REAR, -8.5)}
    return [
        Part(name, name, SHELL, [face(_rectangle(plan.HALF_WIDTH, 0, *span), Y, masonry.nave_floor, (X, Z))])
        for name, span in spans.items()
    ]


def _side_walls(name: str, side: int) -> list[Part]:
    x = side * plan.HALF_WIDTH

    def wall(near: float, far: float, bottom: float = 0.0) -> list[Face]:
        outline = lengthwise(np.array([(near, bottom), (far, bottom), (far, plan.EAVES), (near, plan.EAVES)]), x, 0)
        holes = [lengthwise(plan.OPENING, x, z) for z in plan.WINDOWS if near < z < far]
        return [face(outline, -side * X, masonry.side_wall, (Z, Y), holes=holes)]

    return [
        Part(f"{name} rear wall", f"{name} ends", SHELL, wall(plan.REAR, -8.5)),
        Part(f"{name} bays", f"{name} bays", SHELL, wall(-8.5, -2.5)),
        Part(f"{name} chancel wall", f"{name} ends", SHELL, wall(-2.5, plan.FRONT)),
    ]


def _end_walls() -> list[Part]:
    w, door_w, door_h = plan.HALF_WIDTH, plan.PORCH_HALF_WIDTH, plan.PORCH_HEIGHT
    gable = [(w, 0), (w, plan.EAVES), (0, plan.RIDGE), (-w, plan.EAVES), (-w, 0)]
    doorway = [(-door_w, 0), (-door_w, door_h), (door_w, door_h), (door_w, 0)]
    front = face(_across(np.array(gable), plan.FRONT), -Z, masonry.altar_wall, (X, Y), holes=[_rose_opening()])
    rear = face(_across(np.array(gable + doorway), plan.REAR), Z, masonry.rear_wall, (X, Y))
    return [Part("altar wall", "altar wall", SHELL, [front]), Part("rear wall", "entry", SHELL, [rear])]


def _ceiling() -> Part:
    slopes = []
    for side in SIDES.values():
        eaves, ridge = np.array([side * plan.HALF_WIDTH, plan.EAVES, 0]), plan.RIDGE * Y
        outline = [eaves + plan.REAR * Z, eaves + plan.FRONT * Z, ridge + plan.FRONT * Z, ridge + plan.REAR * Z]
        slopes.append(face(outline, -Y, masonry.ceiling, (Z, (Y - side * X) * 0.5**0.5), origin=eaves))
    return Part("ceiling", "ceiling", SHELL, slopes)


def _porch() -> Part:
    w, h = plan.PORCH_HALF_WIDTH, plan.PORCH_HEIGHT
    wall = np.array([(plan.DOOR, 0), (plan.REAR, 0), (plan.REAR, h), (plan.DOOR, h)])
    faces = [face(lengthwise(wall, side * w, 0), -side * X, masonry.porch_wall, (Z, Y)) for side in SIDES.values()]
    faces += [
        face(_rectangle(w, 0, plan.DOOR, plan.REAR), Y, masonry.nave_floor, (X, Z)),
        face(_rectangle(w, h, plan.DOOR, plan.REAR), -Y, masonry.porch_ceiling, (X, Z), detail=0.6),
        face(_across(np.array([(-w, 0), (w, 0), (w, h), (-w, h)]), plan.DOOR), Z, masonry.door, (X, Y), detail=1.2),
    ]
    return Part("porch", "entry", RECESSES, faces)


def _reveals(opening: np.ndarray, glass: np.ndarray) -> list[Face]:
    """The splayed faces between an opening and its glass."""
    faces = []
    for a, b in pairwise([*range(len(opening)), 0]):
        is_sill = opening[a, 1] == opening[b, 1] == plan.SILL
        outline = [opening[a], opening[b], glass[b], glass[a]]
        facing = opening.mean(axis=0) - opening[a]
        faces.append(panel(outline, facing, masonry.sill if is_sill else masonry.reveal, 1.3 if is_sill else 1.0))
    return faces


def _recess(name: str, side: int, number: int) -> Part:
    z = plan.WINDOWS[number]
    opening = lengthwise(plan.OPENING, side * plan.HALF_WIDTH, z)
    glass = lengthwise(plan.GLASS, side * (plan.HALF_WIDTH + plan.RECESS), z)
    page = f"{name} {('recess', 'bays', 'ends')[number]}"
    return Part(f"{name} recess {number}", page, RECESSES, _reveals(opening, glass))


def _rose_opening() -> np.ndarray:
    return _across(plan.dodecagon(plan.ROSE_RADIUS), plan.FRONT) + plan.ROSE_HEIGHT * Y


def _rose_recess() -> Part:
    glass = _across(plan.dodecagon(plan.ROSE_GLASS_RADIUS), plan.FRONT + plan.RECESS) + plan.ROSE_HEIGHT * Y
    return Part("rose recess", "altar wall", RECESSES, _reveals(_rose_opening(), glass))


def _half_arch(name: str, side: int, z: float) -> Part:
    outline = np.array([*plan.INTRADOS, (0, plan.RIDGE), (plan.HALF_WIDTH, plan.EAVES)]) * (side, 1)
    near, far = (_across(outline, z + offset * plan.ARCH_THICKNESS) for offset in (-0.5, 0.5))
    faces = [panel([near[i], near[i + 1], far[i + 1], far[i]], -Y, masonry.arch_soffit) for i in range(3)]
    faces += [face(near, -Z, masonry.arch_face, (X, Y)), face(far, Z, masonry.arch_face, (X, Y), detail=0.6)]
    return Part(f"{name} arch at {z}", "arches", FURNISHINGS, faces)


def _steps() -> Part:
    w, rise = plan.HALF_WIDTH, plan.DAIS / len(plan.RISERS)
    treads, risers = [], []
    for step, (near, far) in enumerate(pairwise([*plan.RISERS, plan.SANCTUARY])):
        low, high = step * rise, (step + 1) * rise
        paint = masonry.dais_floor if high == plan.DAIS else masonry.tread
        treads.append(face(_rectangle(w, high, near, far), Y, paint, (X, Z)))
        outline = _across(np.array([(-w, low), (w, low), (w, high), (-w, high)]), near)
        risers.append(face(outline, -Z, masonry.riser, (X, Y), origin=low * Y))
    return Part("steps", "steps", FURNISHINGS, treads + risers[::-1])


def _altar() -> Part:
    foot = np.array(_rectangle(plan.ALTAR_HALF_WIDTH, plan.DAIS, plan.SANCTUARY, plan.ALTAR_BACK))
    top = np.array(_rectangle(plan.ALTAR_HALF_WIDTH, plan.ALTAR_TOP, plan.SANCTUARY, plan.ALTAR_BACK))
    faces = [
        panel([foot[a], foot[b], top[b], top[a]], foot[a] - foot.mean(axis=0), furniture.altar_side, detail)
        for (a, b), detail in zip(pairwise((0, 1, 2, 3, 0)), (1.2, 0.8, 0.5, 0.8), strict=True)
    ]
    outline = _rectangle(plan.HALF_WIDTH, plan.DAIS, plan.SANCTUARY, plan.FRONT)
    floor = face(outline, Y, masonry.dais_floor, (X, Z), detail=0.55)
    return Part("altar", "altar", FURNISHINGS, [floor, *faces, panel(top, Y, furniture.altar_top, 0.6)])


def _pew(name: str, side: int, z: float) -> Part:
    """A bench that stands out from a gabled board beside the aisle."""
    bench = np.array([(0, 0), (0, 0.95), (0.08, 0.95), (0.16, 0.48), (0.58, 0.48), (0.58, 0)])
    board = np.array([(-0.06, 0), (0.64, 0), (0.64, 0.98), (0.29, 1.25), (-0.06, 0.98)])
    outer, inner = (lengthwise(board, side * x, z) for x in (plan.AISLE, plan.AISLE + 0.1))
    near, far = (lengthwise(bench, side * x, z) for x in (plan.AISLE + 0.1, 4.1))

    def strip(a: int, b: int) -> list[np.ndarray]:
        return [near[a], far[a], far[b], near[b]]

    faces = [
        panel(inner, side * X, furniture.pew_end, 0.8),
        panel(strip(3, 2), Z, furniture.pew_backrest, 0.8),
        panel(strip(3, 4), Y, furniture.pew_cushion),
        panel(strip(5, 4), Z, furniture.pew_apron, 0.6),
        panel(strip(0, 1), -Z, furniture.pew_panels),
        panel(strip(1, 2), Y, furniture.plank),
        panel(far, side * X, furniture.plank, 0.6),
    ]
    for a, b in pairwise((1, 2, 3, 4, 0)):
        faces.append(panel([outer[a], outer[b], inner[b], inner[a]], outer[a] - outer.mean(axis=0), furniture.plank))
    faces.append(panel(outer, -side * X, furniture.pew_end, 1.3))
    return Part(f"{name} pew at {z}", "pews", FURNISHINGS, faces)
