"""The `jetpy` command."""
