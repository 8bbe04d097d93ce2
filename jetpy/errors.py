"""The one exception that bad input raises."""

import sys
import traceback
from pathlib import Path


class JetpyError(ValueError):
    """A fault in what the user gave. The command line prints its message without a traceback."""


def blame(failure: str, error: BaseException) -> JetpyError:
    """A fault in an author's code, as one line that says where it is."""
    cause = str(error) if isinstance(error, JetpyError) else f"{type(error).__name__}: {error}"
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    packages = [str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames]
    outside = [name for name in packages if name not in ("jetpy", "jetpy_scenes", *sys.stdlib_module_names)]
    places = traceback.extract_tb(error.__traceback__)
    authored = [place for place, name in zip(places, packages, strict=True) if name in outside[:1]]
    if authored:
        return JetpyError(f"{failure}: {cause} ({Path(authored[-1].filename).name}, line {authored[-1].lineno})")
    return JetpyError(cause if cause.startswith("cannot ") else f"{failure}: {cause}")
