import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared_data():
    """Outside models and Lambert's chapel, which cannot be committed."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the outside test data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def require():
    """Find a program, or skip. With JETPY_REQUIRE_TOOLS set, as in CI, a missing one fails instead."""

    def find(program):
        path = shutil.which(program)
        if path is None:
            (pytest.fail if os.environ.get("JETPY_REQUIRE_TOOLS") else pytest.skip)(f"needs {program} on the PATH")
        return path

    return find
