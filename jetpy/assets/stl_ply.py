"""STL and PLY files, parsed by trimesh."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
from trimesh.exchange.ply import load_ply
from trimesh.exchange.stl import load_stl

from jetpy.assets.companions import load_texture
from jetpy.assets.parts import Floats, Part, Surface, check_triangle_count
from jetpy.assets.polygons import triangulate_all
from jetpy.errors import JetpyError

_UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"))
_COLOR_NAMES = (("red", "green", "blue"), ("diffuse_red", "diffuse_green", "diffuse_blue"))

Properties = dict[str, Any]


def read_stl(path: Path) -> list[Part]:
    """A part for each solid."""
    data = path.read_bytes()
    promised = int.from_bytes(data[80:84], "little")
    if b"\0" in data[:134]:
        if len(data) < 84 + 50 * promised:
            raise JetpyError(f"it is cut short, or is not STL: {len(data):,} bytes cannot hold {promised:,} triangles")
        check_triangle_count(promised)
        # Some exporters pad the file, which trimesh then takes for text.
        data = data[: 84 + 50 * promised]
    loaded = load_stl(io.BytesIO(data))
    solids = loaded.get("geometry", {path.stem: loaded})
    return [Part(name, solid["vertices"].astype(float), solid["faces"]) for name, solid in solids.items()]


def read_ply(path: Path) -> list[Part]:
    """One part. Its faces come from the raw elements, since trimesh's own triangles fill in concave outlines."""
    data = path.read_bytes()
    header, ended, _ = data.partition(b"end_header")
    if not ended:
        raise JetpyError("it has no PLY header")
    if counted := re.search(rb"element\s+face\s+(\d+)", header):
        check_triangle_count(int(counted[1]))
    if not counted or not int(counted[1]):
        return []
    try:
        elements = load_ply(io.BytesIO(data), fix_texture=False, skip_materials=True)["metadata"]["_ply_raw"]
    except ValueError as error:
        if "unexpected length" not in str(error):
            raise
        raise JetpyError(
            "it is cut short, or is a binary PLY with faces of several sizes: export it as triangles or as ASCII"
        ) from error
    vertex, face = _properties(elements["vertex"]), _properties(elements["face"])
    polygons = face["vertex_indices"] if "vertex_indices" in face else face["vertex_index"]
    corners = _joined(polygons).astype(np.intp)
    sizes = np.full(len(polygons), polygons.shape[1]) if polygons.ndim == 2 else np.array(list(map(len, polygons)))
    points = np.column_stack([vertex[axis] for axis in "xyz"]).astype(float)
    if not 0 <= corners.min() <= corners.max() < len(points):
        raise JetpyError(f"a face uses a vertex beyond the {len(points)} that it has")
    triangles, _ = triangulate_all(points[corners], sizes)

    normals, uvs, colors = (
        _columns(vertex, ("nx", "ny", "nz")),
        _columns(vertex, *_UV_NAMES),
        _colors(elements["vertex"]),
    )
    face_colors = _colors(elements["face"]) if colors is None else None
    if face_colors is None and "texcoord" not in face:
        triangles = corners[triangles]
    else:
        # What belongs to a face or a corner needs a vertex for each corner.
        points = points[corners]
        normals, uvs, colors = (None if rows is None else rows[corners] for rows in (normals, uvs, colors))
        colors = colors if face_colors is None else face_colors.repeat(sizes, axis=0)
        uvs = _joined(face["texcoord"]).reshape(-1, 2) if "texcoord" in face else uvs
    named = re.search(r"(?i)comment\s+TextureFile\s+(.+)", header.decode(errors="replace"))
    surface = Surface(image=load_texture(path.parent, named[1].strip()) if named else None)
    uvs = None if uvs is None else uvs * (1, -1) + (0, 1)
    return [Part(path.stem, points, triangles, surface, uvs, normals, colors).select()]


def _properties(element: Properties) -> Properties:
    """An element's arrays by name, which trimesh stores in one way for text files and another for binary ones."""
    arrays = {name: np.asarray(element["data"][name]) for name in element["properties"]}
    if any(len(array) != element["length"] for array in arrays.values()):
        raise JetpyError("it is cut short")
    return {name: array["f1"] if array.dtype.names else array for name, array in arrays.items()}


def _joined(lists: Any) -> Any:
    return lists.ravel() if lists.ndim == 2 else np.concatenate(lists)


def _columns(properties: Properties, *spellings: tuple[str, ...]) -> Floats | None:
    for names in spellings:
        if all(name in properties for name in names):
            return np.column_stack([properties[name] for name in names]).astype(float)
    return None


def _colors(element: Properties) -> Floats | None:
    properties = _properties(element)
    colors = _columns(properties, *_COLOR_NAMES)
    if colors is None:
        return None
    # Scanners fill an unused alpha with zeros.
    if "alpha" in properties and properties["alpha"].any():
        colors = np.column_stack([colors, properties["alpha"]])
    stored = np.dtype(element["properties"].get("red") or element["properties"]["diffuse_red"])
    return colors / (65535 if colors.max() > 255 else 255 if stored.kind != "f" or colors.max() > 2 else 1)
