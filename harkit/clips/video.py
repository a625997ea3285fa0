"""Video files, decoded with PyAV so that they play upright, undistorted and at the right speed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import av
import av.container
import numpy as np
from av.video.reformatter import VideoReformatter

from harkit.arrays import Array, Frame
from harkit.clips.footage import FPS, Footage, bounded_size
from harkit.errors import HarkitError

MOST_MINUTES = 60
MOST_SOURCE_PIXELS = 8192 * 4352
# Real containers only: a playlist named .mp4 would make FFmpeg open other files.
_ONLY_THIS_FILE = {
    "protocol_whitelist": "none",
    "format_whitelist": "avi,mov,matroska,gif,mpeg,mpegts,asf,flv,ogg,dv,mxf",
}

Version = tuple[int, int, int]


def version_of(path: Path) -> Version:
    """Size and times of change, so that a replaced file is new footage to the caches."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True)
class VideoFile(Footage):
    """A video file, at the common rate and size unless `native`."""

    path: Path
    version: Version
    native: bool = False

    @classmethod
    def at(cls, path: Path, native: bool = False) -> "VideoFile":
        return cls(path.absolute(), version_of(path), native)

    @property
    def fps(self) -> float:
        times = _frame_times(self.path, self.version)
        return round(float((len(times) - 1) / (times[-1] - times[0])), 3) if self.native else FPS

    @property
    def length(self) -> int:
        return len(self._wanted())

    def stream(self, first: int = 0) -> Iterator[Frame]:
        wanted = self._wanted()[first:]
        if not len(wanted):
            return
        with _open(self.path) as (container, video):
            video.thread_type = "AUTO" if video.width * video.height > 640 * 480 else "NONE"
            scaler = VideoReformatter()
            decoded = self._decode(container, video, wanted[0])
            number, frame, picture = -1, None, None
            for target in wanted:
                # Some codecs give fewer pictures than packets; the last one then stays.
                while number < target and (following := next(decoded, None)):
                    (number, frame), picture = following, None
                if frame is None:
                    raise HarkitError(f"{self.path} holds no picture. Record or export it again.")
                if picture is None:
                    picture = self._upright(frame, video, scaler)
                yield picture

    def _wanted(self) -> Array:
        """For each of our frames, the number of the file's frame that is on screen then."""
        times = _frame_times(self.path, self.version)
        if self.native:
            return np.arange(len(times) - 1)
        ticks = np.arange(max(1, round((times[-1] - times[0]) * FPS))) / FPS
        slack = 0.002  # timestamps are often rounded to milliseconds
        return np.searchsorted(times[:-1], times[0] + ticks + slack, side="right") - 1

    def _decode(
        self, container: av.container.InputContainer, video: av.VideoStream, first: int
    ) -> Iterator[tuple[int, av.VideoFrame]]:
        """Numbered frames, starting at or before number `first`."""
        times = _frame_times(self.path, self.version)
        if times[first] - times[0] > 2:
            container.seek(int((times[first] - 1) / _tick(video)), stream=video)
        number = -1
        for frame in container.decode(video):
            stamped = int(np.searchsorted(times, (frame.time or 0) - 1e-6))
            # An AVI's timestamps can be a frame or two out of order, so counting comes first.
            number = stamped if number < 0 or stamped > number + 3 else number + 1
            yield number, frame

    def _upright(
        self, frame: av.VideoFrame, video: av.VideoStream, scaler: VideoReformatter
    ) -> Frame:
        shown = video.width * float(video.sample_aspect_ratio or 1), video.height
        width, height = (round(shown[0]), shown[1]) if self.native else bounded_size(*shown)
        rgb = scaler.reformat(frame, width, height, "rgb24", interpolation="AREA")
        return np.ascontiguousarray(np.rot90(rgb.to_ndarray(), round(frame.rotation / 90)))


@contextmanager
def _open(path: Path) -> Iterator[tuple[av.container.InputContainer, av.VideoStream]]:
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=_ONLY_THIS_FILE, metadata_errors="ignore") as box,
        ):
            if not box.streams.video:
                raise HarkitError(f"{path} has sound but no picture. Choose a video file.")
            yield box, box.streams.video[0]
    except av.FFmpegError as error:
        raise HarkitError(
            f"{path} is not a video, or is damaged or cut off ({error.strerror}). "
            "Copy it again, or export it as MP4."
        ) from error
    except OSError as error:
        raise HarkitError(f"{path} cannot be read ({error.strerror}). Check the file.") from error


def _tick(video: av.VideoStream) -> float:
    return float(video.time_base or 1 / FPS)


@lru_cache(maxsize=4096)
def _frame_times(path: Path, version: Version) -> Array:
    """When each frame starts, and then when the last ends. Headers lie, so read the packets."""
    if version[0] == 0:
        raise HarkitError(f"{path} is empty. Record or copy it again.")
    with _open(path) as (container, video):
        _check_limits(path, (container.duration or 0) / av.time_base, video)
        stamps, last_stamp, damaged = [], 0, False
        for packet in container.demux(video):
            stamp = packet.dts if packet.pts is None else packet.pts
            damaged |= packet.is_corrupt
            last_stamp = packet.dts or last_stamp
            if stamp is not None and packet.size > 1 and not packet.is_discard:
                stamps.append(stamp)
        is_avi = container.format.name == "avi"
        if damaged or not stamps or (is_avi and last_stamp + 1 < video.frames):
            raise HarkitError(f"{path} is cut off or damaged. Copy or download it again.")
        times = np.sort(stamps) * _tick(video)
        _check_limits(path, times[-1] - times[0], video)
    usual_gap = np.median(np.diff(times)) if len(times) > 1 else 0
    return np.append(times, times[-1] + (usual_gap or 1 / FPS))


def _check_limits(path: Path, seconds: float, video: av.VideoStream) -> None:
    if seconds > MOST_MINUTES * 60:
        raise HarkitError(f"{path} is over the limit of {MOST_MINUTES} minutes. Trim it first.")
    if video.width * video.height > MOST_SOURCE_PIXELS:
        raise HarkitError(f"{path} is over the limit of 8K pictures. Export it smaller.")
