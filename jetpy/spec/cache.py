"""Object code on disk. A file that is missing, damaged or unwritable only costs a compilation."""

import hashlib
from contextlib import suppress
from pathlib import Path

from jetpy.errors import JetpyError
from jetpy.files import cache_folder, replacing

CHECKSUM_SIZE = hashlib.sha256().digest_size


def _path(key: str) -> Path:
    return cache_folder("kernels") / f"{key}.bin"


def _checksum(key: str, object_code: bytes) -> bytes:
    return hashlib.sha256(key.encode() + object_code).digest()


def read(key: str) -> bytes | None:
    try:
        content = _path(key).read_bytes()
    except OSError:
        return None
    checksum, object_code = content[:CHECKSUM_SIZE], content[CHECKSUM_SIZE:]
    return object_code if checksum == _checksum(key, object_code) else None


def write(key: str, object_code: bytes) -> None:
    with suppress(OSError, JetpyError):
        _path(key).parent.mkdir(parents=True, exist_ok=True)
        with replacing(_path(key)) as scratch:
            scratch.write_bytes(_checksum(key, object_code) + object_code)
