"""Atomic writes and the user's cache folder."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from jetpy.errors import JetpyError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` only if the block succeeds."""
    target = Path(path).expanduser().resolve()
    if target.exists() and not target.is_file():
        raise JetpyError(f"cannot write {path}: it is a {'folder' if target.is_dir() else 'pipe or a device'}")
    if not target.parent.is_dir():
        raise JetpyError(f"cannot write {path}: the folder {target.parent} does not exist")
    scratch = target.with_name(f".{uuid.uuid4().hex[:12]}.part{Path(path).suffix}")
    try:
        scratch.touch()
    except OSError as error:
        raise JetpyError(f"cannot write {path}: {error.strerror}") from error
    try:
        if target.exists():
            scratch.chmod(target.stat().st_mode | 0o600)
        yield scratch
        scratch.replace(target)
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise JetpyError(f"cannot write {path}: {error.strerror}") from error
    finally:
        scratch.unlink(missing_ok=True)


def cache_folder(name: str) -> Path:
    """A folder in the user's cache, or under JETPY_CACHE_DIR. It may not exist, and may not be writable."""
    return Path(os.environ.get("JETPY_CACHE_DIR") or platformdirs.user_cache_dir("jetpy")) / name
