"""Frames out: stills, films, notebooks and the window."""
