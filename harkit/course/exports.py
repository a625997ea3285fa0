"""List the files of a folder or a zip in one way. A zip is read, never unpacked."""

import re
import time
import zipfile
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

MOST_BYTES = 100 * 2**20  # of a notebook, with its pictures
LITTER = re.compile(r"\..*|__MACOSX|Thumbs\.db|desktop\.ini")


class File(NamedTuple):
    path: PurePath
    saved: tuple[int, ...]  # year, month, day and so on
    open: Callable[[], IO[Any]]

    def read(self) -> bytes:
        with self.open() as file:
            return bytes(file.read(MOST_BYTES))


def on_disk(path: Path, folder: Path) -> File:
    saved = time.localtime(path.stat().st_mtime)[:6]
    return File(path.relative_to(folder), saved, partial(path.open, "rb"))


def in_folder(folder: Path, leave_out: Path) -> list[File]:
    """Without links, since one might lead to the master."""
    folder = folder.resolve()
    inner = {leave_out.resolve()} - {folder, *folder.parents}
    paths = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    return _tidy([on_disk(path, folder) for path in paths if inner.isdisjoint(path.parents)])


def in_zip(source: Path | BytesIO) -> list[File]:
    archive = zipfile.ZipFile(source)
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    return _tidy(
        [File(PurePath(e.filename), e.date_time, partial(archive.open, e)) for e in entries]
    )


def _tidy(files: list[File]) -> list[File]:
    kept = [file for file in files if not any(map(LITTER.fullmatch, file.path.parts))]
    return sorted(kept, key=lambda file: file.path)
