"""Remember answers: recent arrays in memory, computed features on disk. Both are bounded."""

import os
import pickle
import threading
import uuid
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import pooch
from cachetools import LRUCache

from harkit.arrays import Array

Answer = TypeVar("Answer")

MEMORY_BYTES = 136 * 2**20  # two of the largest pieces of a recording
DISK_BYTES = 4 * 2**30
SUFFIX = ".harkit"  # only files named so are ever deleted

_memory: LRUCache[Hashable, Array] = LRUCache(MEMORY_BYTES, getsizeof=lambda array: array.nbytes)
_lock = threading.Lock()
_bytes_until_pruning = 0


def user_folder(variable: str, name: str) -> Path:
    """The folder that an environment variable names, or else one in the user's cache folder."""
    return Path(os.environ.get(variable) or pooch.os_cache("harkit") / name).expanduser()


def folder() -> Path:
    """Where computed features go. It is safe to delete."""
    return user_folder("HARKIT_CACHE", "features")


def held(key: Hashable) -> Array | None:
    """The array that `in_memory` has under this key, if it still has it."""
    with _lock:
        return _memory.get(key)


def in_memory(key: Hashable, compute: Callable[[], Array]) -> Array:
    """Keep a recently used array. It is read-only, because everyone who asks shares it."""
    if (array := held(key)) is None:
        array = compute()
        array.flags.writeable = False
        if array.nbytes <= MEMORY_BYTES:
            with _lock:
                _memory[key] = array
    return array


def forget() -> None:
    """Empty the cache in memory."""
    with _lock:
        _memory.clear()


def on_disk(key: str | None, compute: Callable[[], Answer]) -> Answer:
    """The answer stored under a `fingerprint`, computed first if there is none."""
    if key is None:
        return compute()
    path = folder() / f"{key}{SUFFIX}"
    try:
        with path.open("rb") as file:
            answer = pickle.load(file)
    except Exception:  # absent or damaged, it can be computed again
        answer = compute()
        _store(path, answer)
    else:
        with suppress(OSError):
            os.utime(path)  # pruning goes by last use
    return answer


def _store(path: Path, answer: Any) -> None:
    """Write whole or not at all. A full or read-only disk costs time, never the answer."""
    global _bytes_until_pruning
    draft = path.with_name(f"draft-{uuid.uuid4().hex}{SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            pickle.dump(answer, file, protocol=5)
            _bytes_until_pruning -= file.tell()
        draft.replace(path)
    except (OSError, pickle.PicklingError, AttributeError, TypeError):
        with suppress(OSError):
            draft.unlink()
    if _bytes_until_pruning < 0:
        _bytes_until_pruning = DISK_BYTES // 20
        _prune(DISK_BYTES - _bytes_until_pruning)


def _prune(limit: int) -> None:
    files = []
    for path in folder().glob(f"*{SUFFIX}"):
        with suppress(OSError):  # another process may be pruning too
            files.append((path.stat(), path))
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        limit -= status.st_size
        if limit < 0:
            with suppress(OSError):
                path.unlink()
