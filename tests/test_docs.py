import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
EXAMPLES = {page: re.findall(r"^```python\n(.*?)^```", text, re.M | re.S) for page, text in PAGES.items()}


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLES[page]], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    # From a file, since a kernel spec is compiled from its source.
    script = tmp_path / "examples.py"
    script.write_text("\n".join(EXAMPLES[page]), "utf-8")
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(script))
    assert [name for name in names if not name.startswith("__")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"(?:\]\(|src=\")(?!https?:|#)([\w./-]+)[)#\"]", PAGES[page])
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [
        page.name for page in PAGES if page.parent != ROOT and f"docs/{page.name}" not in PAGES[ROOT / "README.md"]
    ] == []
