import numpy as np
import pytest
from PIL import Image

import jetpy


@pytest.mark.parametrize("zoom", [0.5, 2, 4])
def test_masks_on_another_size_than_the_canvas_are_resampled_smoothly(zoom):
    mask = np.random.default_rng(0).integers(0, 256, (12, 20), np.uint8)
    scene = jetpy.Scene(jetpy.Sprite2D(mask=mask), canvas=(20, 12))
    size = int(20 * zoom), int(12 * zoom)
    green = np.asarray(jetpy.Renderer(scene, size).render(), int)[..., 1]
    expected = Image.fromarray(mask).transform(size, Image.Transform.EXTENT, (0, 0, 20, 12), Image.Resampling.BILINEAR)
    assert np.abs(green - np.asarray(expected)).max() <= 6


def test_keyed_pictures_keep_their_texels():
    image = np.random.default_rng(0).integers(0, 3, (6, 8), np.uint16) * 0x7BEF
    scene = jetpy.Scene(jetpy.Sprite2D(jetpy.Texture(image, key="black")), canvas=(8, 6))
    np.testing.assert_array_equal(jetpy.Renderer(scene, (32, 24)).render().rgb565, image.repeat(4, 0).repeat(4, 1))
