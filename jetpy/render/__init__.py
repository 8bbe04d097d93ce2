"""Packs to frames."""
