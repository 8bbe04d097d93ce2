"""Tracing light into a scene's textures, so that it can be drawn unlit."""
