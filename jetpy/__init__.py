"""Write a scene in Python, see it anywhere, flash the same pixels."""
