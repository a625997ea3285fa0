"""A folder of numbered pictures as footage. They carry no rate, so they are shown at 25 fps."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from harkit.arrays import Frame
from harkit.clips.containers import check_limits
from harkit.clips.footage import FPS, Footage, bounded_size
from harkit.clips.pictures import fitted, framed
from harkit.clips.video import version_of
from harkit.errors import HarkitError

PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
_FORMATS = ("BMP", "JPEG", "PNG", "PPM", "TIFF", "WEBP")


def natural_order(name: object) -> list[str | int]:
    """A sort key that reads digits as numbers.

    >>> sorted(["frame10", "frame2"], key=natural_order)
    ['frame2', 'frame10']
    """
    parts = re.split(r"([0-9]+)", str(name).casefold())
    return [int(part) if n % 2 else part for n, part in enumerate(parts)]


def is_frame(path: Path) -> bool:
    """Whether a file is named as a numbered picture."""
    numbered = any(map(str.isdigit, path.stem)) and not path.name.startswith(".")
    return numbered and path.suffix.lower() in PICTURE_SUFFIXES


@dataclass(frozen=True)
class FrameFolder(Footage):
    """The numbered pictures of a folder, scaled down unless `native`."""

    path: Path
    version: str
    native: bool = False

    @classmethod
    def at(cls, path: Path, native: bool = False) -> "FrameFolder":
        versions = [(file.name, version_of(file)) for file in _frames_in(path)]
        return cls(path.absolute(), hashlib.sha256(ascii(versions).encode()).hexdigest(), native)

    @property
    def length(self) -> int:
        return len(_checked_frames(self))

    def stream(self, first: int = 0, step: int = 1) -> Iterator[Frame]:
        files = _checked_frames(self)
        with _open(files[0]) as image:
            shape = ImageOps.exif_transpose(image).size
        size = shape if self.native else bounded_size(*shape)
        for file in files[first::step]:
            yield _picture(file, size)


def _frames_in(folder: Path) -> list[Path]:
    files = sorted(filter(is_frame, folder.iterdir()), key=lambda file: natural_order(file.name))
    if not files:
        raise HarkitError(
            f"{folder} is a folder without numbered pictures. "
            "Choose a video file, or use harkit.load for a folder of videos."
        )
    series = {re.sub("[0-9]+", "#", file.stem.casefold()): file.name for file in reversed(files)}
    if len(series) > 1:
        raise HarkitError(
            f"{folder} mixes series of pictures, such as {' and '.join([*series.values()][:2])}. "
            "Give each series a folder of its own."
        )
    check_limits(folder, len(files) / FPS)
    return files


@lru_cache(maxsize=256)
def _checked_frames(folder: FrameFolder) -> list[Path]:
    files = _frames_in(folder.path)
    for file in files:
        with _open(file) as image:
            image.verify()
    with _open(files[-1]) as image:
        image.load()  # an interrupted copy ends in the middle of this one
    return files


@contextmanager
def _open(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=_FORMATS) as image:
            check_limits(path, 0, image.width * image.height)
            yield image
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise HarkitError(f"{path} is not a picture, or is cut off. Copy it again.") from error


def _picture(path: Path, size: tuple[int, int]) -> Frame:
    with _open(path) as image:
        image.draft("RGB", (max(size), max(size)))  # JPEG can decode straight to a smaller size
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
            upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
        scaled = upright.convert("RGB").resize(fitted(upright.size, size), Image.Resampling.BOX)
    return framed(np.array(scaled), size)
