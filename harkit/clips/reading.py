"""Finding video files and opening them as clips."""

import os
from pathlib import Path

from harkit.clips.clip import Clip
from harkit.clips.video import VideoFile
from harkit.errors import HarkitError

VIDEO_SUFFIXES = {
    ".3gp", ".asf", ".avi", ".dv", ".flv", ".gif", ".m2ts", ".m4v", ".mkv",
    ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".webm", ".wmv",
}  # fmt: skip


def read(path: str | Path, *, native: bool = False) -> Clip:
    """Open a video file as a clip.

    Parameters
    ----------
    native : bool
        Keep the file's own rate and size. Otherwise frames come at 25 fps, and are scaled
        down to at most the area of 320x240, which is how every method sees them.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise HarkitError(f"There is no file {path}. Check the name and the folder.")
    footage = VideoFile.at(path, native)
    _ = footage.length  # a bad file fails here, and not in the middle of other work
    return Clip(footage, path.stem, source=str(footage.path))


def visible_files(folder: Path) -> list[Path]:
    """Files at any depth, without the litter that operating systems leave."""
    return sorted(
        path
        for path in (
            Path(top, name) for top, _, names in os.walk(folder, followlinks=True) for name in names
        )
        if path.name.lower() not in ("thumbs.db", "desktop.ini")
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    )


def find_videos(folder: Path) -> dict[str, Path]:
    """Video files at any depth, by their name without its extension."""
    videos = (path for path in visible_files(folder) if path.suffix.lower() in VIDEO_SUFFIXES)
    return {path.stem: path for path in videos}
