"""Files in: images, palettes, models and text."""
