"""Video files, decoded with PyAV so that they play upright, undistorted and at the right speed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import av
import av.container
import numpy as np
from av.video.reformatter import VideoReformatter

from harkit.arrays import Frame
from harkit.clips.footage import FPS, Footage, bounded_size
from harkit.errors import HarkitError
from harkit.progress import checkpoint

MOST_MINUTES = 60
MOST_SOURCE_PIXELS = 8192 * 4352
# Real containers only: a playlist named .mp4 would make FFmpeg open other files.
_ONLY_THIS_FILE = {
    "protocol_whitelist": "none",
    "format_whitelist": "avi,mov,matroska,gif,mpeg,mpegts,asf,flv,ogg,dv,mxf",
}


class Timing(NamedTuple):
    """What a file's packets say. Headers lie about it, or lack it."""

    frames: int
    seconds: float


@dataclass(frozen=True)
class VideoFile(Footage):
    """A video file, at the common rate and size unless `native`."""

    path: Path
    version: tuple[int, int, int]  # size and times of change, so a new file is new footage
    native: bool = False

    @classmethod
    def at(cls, path: Path, native: bool = False) -> "VideoFile":
        status = path.stat()
        return cls(path.resolve(), (status.st_size, status.st_mtime_ns, status.st_ctime_ns), native)

    @property
    def fps(self) -> float:
        timing = _timing(self.path, self.version)
        return round(timing.frames / timing.seconds, 3) if self.native else FPS

    @property
    def length(self) -> int:
        timing = _timing(self.path, self.version)
        return timing.frames if self.native else max(1, round(timing.seconds * FPS))

    def stream(self, first: int = 0) -> Iterator[Frame]:
        length = self.length
        with _open(self.path) as (container, video):
            video.thread_type = "AUTO"
            convert = _Converter(video, self.native)
            decoded = container.decode(video)
            shown = next(decoded, None)
            if shown is None:
                raise HarkitError(f"{self.path} holds no picture. Record or export it again.")
            for number in range(length):
                ...
