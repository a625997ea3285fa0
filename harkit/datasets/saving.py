"""Adding a recording to a folder of your own videos, as <action>/<actor>/<number>."""

import re
import shutil
import uuid
from itertools import count
from pathlib import Path

import av
import numpy as np

from harkit.clips.clip import Clip
from harkit.clips.footage import FPS
from harkit.clips.reading import is_litter, is_video
from harkit.clips.video import VideoFile
from harkit.datasets import names
from harkit.errors import HarkitError
from harkit.progress import track

MOST_NAME_BYTES = 100
# Folders that some system cannot make, and words that the loader takes for no name at all.
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|unknown|none|null|-")


def save(clip: Clip, folder: Path, action: str, actor: str) -> Path:
    """File a clip under the next free number. Nothing is replaced, or left half written.

    A whole file is copied as it is. A part of one is encoded as methods see it.
    """
    place = folder / folder_name("action", action) / folder_name("actor", actor)
    if not place.resolve().is_relative_to(folder.resolve()):
        raise HarkitError(f"{place} is a link that leads out of {folder}. Choose another name.")
    whole = clip.footage.path if isinstance(clip.footage, VideoFile) else None
    suffix = whole.suffix.lower() if whole and is_video(whole) else ".mp4"
    draft = folder / f".{uuid.uuid4().hex}{suffix}"
    try:
        if not folder.exists():
            folder.mkdir(parents=True)
            (folder / ".gitignore").write_text("*\n")  # in any repository, people stay out of git
        try:
            if whole:
                shutil.copyfile(whole, draft)
            else:
                _encode(clip, draft)
            place.mkdir(parents=True, exist_ok=True)
            return draft.replace(_claim(place, suffix))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise HarkitError(f"Cannot save in {place} ({error.strerror}). Check it.") from error


def folder_name(kind: str, typed: str) -> str:
    """A typed name, if it makes one ordinary folder on every system.

    >>> folder_name("actor", " Zoë  O'Neil ")
    "Zoë O'Neil"
    """
    name = names.tidy(typed)
    if not name:
        raise HarkitError(f"Name the {kind} first.")
    unfit = re.search(r'[/\\:*?"<>|]|\.$', name) or not name.isprintable() or is_litter(name)
    if unfit or _RESERVED.fullmatch(names.key(name)) or len(name.encode()) > MOST_NAME_BYTES:
        raise HarkitError(f"{name!r} cannot name an {kind}. Use a few letters, digits or spaces.")
    return name


def _claim(place: Path, suffix: str) -> Path:
    """Create the first free file, so that two notebooks saving at once get one each."""
    taken = {path.stem for path in place.iterdir()}
    for number in count(1):
        path = place / f"take{number}{suffix}"
        try:
            if path.stem not in taken:
                path.touch(exist_ok=False)
                break
        except FileExistsError:
            continue
    return path


def _encode(clip: Clip, path: Path) -> None:
    with path.open("wb") as file, av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", FPS, {"crf": "14", "preset": "veryfast"})
        for number, picture in enumerate(track(clip.footage.stream(), "Saving", clip.length)):
            odd = [(0, side % 2) for side in picture.shape[:2]]  # H.264 needs even sides
            frame = av.VideoFrame.from_ndarray(np.pad(picture, [*odd, (0, 0)], "edge"))
            if number == 0:
                stream.width, stream.height = frame.width, frame.height
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
