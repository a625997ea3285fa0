"""Download a data set whole, or not at all."""

import os
import shutil
import zipfile
import zlib
from pathlib import Path

import pooch

from harkit.errors import HarkitError
from harkit.progress import track


def download(files: dict[str, str | None], folder: Path) -> None:
    """Fetch `files` (address -> checksum, if one is known) and unpack them into `folder`.

    Finished files wait beside the folder until all have arrived, so a rerun continues from them.
    The data set then appears in one rename, next to whatever the user had put there.
    """
    destination = folder / "downloaded"
    if destination.exists():
        return
    waiting = folder.with_name(f".{folder.name}-incomplete")
    unpacked = waiting / "unpacked"
    try:
        shutil.rmtree(unpacked, ignore_errors=True)
        unpacked.mkdir(parents=True)
        for address, checksum in track(files.items(), "Downloading files", len(files)):
            _unpack(_retrieve(address, checksum, folder.name, waiting), unpacked)
        folder.mkdir(exist_ok=True)
        unpacked.rename(destination)
    except OSError as error:
        raise HarkitError(
            f"Cannot write to {folder.parent} ({error.strerror}). "
            "Free some space, or set HARKIT_DATA to a folder that you can write to."
        ) from error
    shutil.rmtree(waiting)


def _retrieve(address: str, checksum: str | None, dataset: str, waiting: Path) -> Path:
    name = address.rpartition("/")[2]
    if mirror := os.environ.get("HARKIT_MIRROR"):
        address = f"{mirror.rstrip('/')}/{dataset}/{name}"
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(address, checksum, name, waiting, progressbar=True))
    except (OSError, ValueError) as error:  # the network, or a wrong checksum
        raise HarkitError(
            f"Could not download {address}: {error}\nRun the fetch again; finished files are "
            "kept. If the site is down, set HARKIT_MIRROR to a server that has a copy."
        ) from error


def _unpack(file: Path, folder: Path) -> None:
    if file.suffix != ".zip":
        shutil.copy(file, folder)
        return
    try:
        with zipfile.ZipFile(file) as archive:
            archive.extractall(folder / file.stem)  # this checks each member's CRC
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        file.unlink()
        raise HarkitError(
            f"{file.name} arrived damaged ({error}). Run the fetch again; finished files are kept."
        ) from error
