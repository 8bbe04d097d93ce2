"""The one exception that bad input raises."""


class JetpyError(ValueError):
    """A fault in what the user gave. The command line prints its message without a traceback."""
