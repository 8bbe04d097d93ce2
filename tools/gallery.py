"""Render examples/features/ and write docs/gallery.md: python tools/gallery.py"""

import ast
from pathlib import Path

import jetpy

ROOT = Path(__file__).parent.parent
EXAMPLES = sorted((ROOT / "examples" / "features").glob("*.py"))
PAGE = ROOT / "docs" / "gallery.md"
PICTURES = ROOT / "docs" / "images" / "gallery"
TIME = 1.0
COLUMNS = 3
INTRODUCTION = """\
# Gallery

Each picture is one short script in [examples/features](../examples/features), one second in. To see one move:

```sh
jetpy render examples/features/water.py --out water.gif
```

`python tools/gallery.py` writes this page, and the tests check that each example still draws its picture.

"""


def picture_of(example: Path) -> jetpy.Frame:
    return jetpy.Renderer(jetpy.load(example)).render(TIME)


def page_text() -> str:
    cells = [
        f"![{example.stem}](images/gallery/{example.stem}.png)<br>"
        f"[{example.name}](../examples/features/{example.name})<br>{ast.get_docstring(ast.parse(example.read_text()))}"
        for example in EXAMPLES
    ]
    rows = [[""] * COLUMNS, ["---"] * COLUMNS, *(cells[at : at + COLUMNS] for at in range(0, len(cells), COLUMNS))]
    return INTRODUCTION + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main() -> None:
    PICTURES.mkdir(parents=True, exist_ok=True)
    for example in EXAMPLES:
        picture_of(example).image().save(PICTURES / f"{example.stem}.png", optimize=True)
    PAGE.write_text(page_text())


if __name__ == "__main__":
    main()
