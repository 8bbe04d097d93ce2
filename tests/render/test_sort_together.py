import jetpy


def card(color, z):
    return jetpy.quad(1, position=(0, 0, z), material=jetpy.Material(color))


def middle(*nodes):
    return jetpy.Renderer(jetpy.Scene(*nodes, depth="painter"), size=(32, 32)).render().rgb565[16, 16]


def test_parts_keep_their_order_of_adding():
    parts = card("red", -1), jetpy.Group(card("blue", 1))
    assert middle(jetpy.Group(*parts, sort="mesh")) == 0xF800
    assert middle(jetpy.Group(*parts, sort="together")) == 0x001F


def test_wholes_are_ordered_by_their_origins():
    near = jetpy.Group(card("red", 3), sort="together", position=(0, 0, -1))
    far = jetpy.Group(card("blue", -3), sort="together", position=(0, 0, 1))
    assert middle(near, far) == middle(far, near) == 0xF800
    assert middle(near, far.update(bias=3)) == 0x001F
