"""Light baked into textures."""
