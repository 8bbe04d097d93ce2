"""The engine, in the kernel language."""
