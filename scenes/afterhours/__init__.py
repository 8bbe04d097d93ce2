"""After Hours: a neon courtyard that shows, layer by layer, how blending lights a scene with no lights."""

import jetpy


def build() -> "jetpy.Scene":
    """A neon courtyard at night: a mirror floor, additive light and halos, in a 42 s loop."""
    from .courtyard import courtyard

    return courtyard()
