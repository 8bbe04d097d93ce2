"""The scene tree laid out flat: each place where a node appears, what it inherits, and its turn to be drawn."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jetpy.errors import JetpyError
from jetpy.limits import MAX_NODES
from jetpy.pack.variants import OPAQUE, Opacity, opacity_of
from jetpy.scene.mesh import Mesh
from jetpy.scene.node import Emitter, Mirror, Node
from jetpy.scene.scene import Cut, Scene


@dataclass(eq=False, slots=True)
class Placement:
    """One appearance of a node. A mirror's children are reflections: placements with a `source`."""

    node: Any
    parent: "Placement | None" = None
    cut: int = 0
    layer: str | None = None
    group: int = 0
    sort: str = "triangles"
    opacity: Opacity = OPAQUE
    source: "Placement | None" = None
    children: "list[Placement]" = field(default_factory=list)
    holds_mirror: bool = False
    rank: int = 0
    index: int = -1
    after: int = 0

    def descendants(self, mirrors_last: bool = False) -> Iterator["Placement"]:
        """Itself and all under it, depth first."""
        pending = [self]
        while pending:
            yield (placement := pending.pop())
            children = placement.children
            pending += reversed(sorted(children, key=lambda child: child.holds_mirror) if mirrors_last else children)


class Placements:
    """`listed` is depth first, as the nodes table is, with every reflection after the mesh that it shows."""

    def __init__(self, scene: Scene) -> None:
        self._by_node: dict[Node, list[Placement]] = {}
        self._count = 0
        root = Placement(scene)
        self._grow(root, scene)
        self.listed = list(root.descendants())[1:]
        self._rank()
        mirrors = [placement for placement in self.listed if isinstance(placement.node, Mirror)]
        for mirror in mirrors:
            self._reflect(mirror)
        if self._number(root, mirrors_last=False) and (late := self._number(root, mirrors_last=True)):
            raise JetpyError(f"{late.node!r} is reflected by a Mirror that comes before it: add the mirror last")

    def find(self, node: Node, cut: int, role: str) -> Placement:
        """Where `node` appears during a cut."""
        if node not in self._by_node:
            raise JetpyError(f"{role}, {node!r}, is not in the scene: add it")
        for wanted in (cut, 0):
            for placement in self._by_node[node]:
                if placement.cut == wanted:
                    return placement
        raise JetpyError(f"{role}, {node!r}, belongs to another cut")

    def _grow(self, root: Placement, scene: Scene) -> None:
        cuts = 0
        pending = [root]
        while pending:
            parent = pending.pop()
            for node in parent.node.children:
                if not isinstance(node, Node):
                    continue
                cuts += isinstance(node, Cut)
                placement = Placement(
                    node,
                    parent,
                    cut=cuts if isinstance(node, Cut) else parent.cut,
                    layer=node.layer or parent.layer,
                    group=parent.group if node.group is None else node.group,
                    sort=node.sort or parent.sort,
                    opacity=parent.opacity.times(opacity_of(node.alpha, fades=bool(node.fade_in or node.fade_out))),
                )
                if placement.layer is None and isinstance(node, Mirror) and scene.depth == "painter":
                    placement.layer = "background"
                self._attach(placement, parent)
                self._by_node.setdefault(node, []).append(placement)
                pending.append(placement)

    def _attach(self, placement: Placement, parent: Placement) -> None:
        self._count += 1
        if self._count > MAX_NODES:
            raise JetpyError(f"the scene has over {MAX_NODES:,} nodes; Mesh.merge joins those that do not move")
        parent.children.append(placement)

    def _rank(self) -> None:
        drawn = [placement for placement in self.listed if isinstance(placement.node, Mesh | Emitter | Mirror)]
        bands = {"background": 0, "overlay": 2}
        keys = [
            (bands[placement.layer], order) if placement.layer in bands else (1, placement.group)
            for order, placement in enumerate(drawn)
        ]
        ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        for placement, key in zip(drawn, keys, strict=True):
            placement.rank = ranks[key]

    def _reflect(self, mirror: Placement) -> None:
        sources: dict[Placement, None] = {}
        for subject in mirror.node.subjects:
            if mirror.cut or subject not in self._by_node:
                tops = [self.find(subject, mirror.cut, "a Mirror's subject")]
                tops = [top for top in self._by_node[subject] if top.cut == tops[0].cut]
            else:
                tops = self._by_node[subject]
            for top in tops:
                sources |= dict.fromkeys(p for p in top.descendants() if isinstance(p.node, Mesh) and not p.source)
        for source in sources:
            opacity = mirror.opacity.times(source.opacity)
            cut = mirror.cut or source.cut
            reflection = Placement(source.node, mirror, cut, mirror.layer, mirror.group, mirror.sort, opacity, source)
            reflection.rank = mirror.rank
            self._attach(reflection, mirror)
        holder: Placement | None = mirror
        while holder:
            holder.holds_mirror, holder = True, holder.parent

    def _number(self, root: Placement, mirrors_last: bool) -> Placement | None:
        """Number the placements, and return a reflection that precedes its source if there is one."""
        self.listed = list(root.descendants(mirrors_last))[1:]
        for index, placement in enumerate(self.listed):
            placement.index, placement.after = index, index + 1
        for placement in reversed(self.listed):
            if placement.parent:
                placement.parent.after = max(placement.parent.after, placement.after)
        return next((p for p in self.listed if p.source and p.source.index > p.index), None)
