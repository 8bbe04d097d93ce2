"""Benchmarks, conformance and asset regeneration."""
