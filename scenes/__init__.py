"""The scenes that come with jetpy."""
