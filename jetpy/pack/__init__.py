"""Scenes as flat arrays."""
