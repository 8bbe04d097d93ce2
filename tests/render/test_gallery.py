import numpy as np
import pytest
from PIL import Image

from tools import gallery


@pytest.mark.parametrize("example", gallery.EXAMPLES, ids=lambda path: path.stem)
def test_each_example_draws_its_picture(example):
    drawn = np.asarray(gallery.picture_of(example), int)
    with Image.open(gallery.PICTURES / f"{example.stem}.png") as saved:
        changed = (np.abs(drawn - np.asarray(saved)) > 20).any(axis=-1).mean()
    # Lettering varies with the version of FreeType, and surfaces that fight for one depth with any rounding.
    assert changed < (0.08 if example.stem == "depth_bias" else 0.005), "if that is meant, run tools/gallery.py"


def test_the_page_lists_every_example():
    assert gallery.PAGE.read_text() == gallery.page_text()
