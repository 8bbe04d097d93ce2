"""The code that models, paints and lights the chapel. Only `tools/bake_chapel.py` runs it; viewers load the pack."""
