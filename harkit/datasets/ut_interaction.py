"""UT-Interaction's segmented clips: Ryoo and Aggarwal, SDHA 2010."""

import re
from dataclasses import replace
from pathlib import Path

from harkit.clips.clip import Clip
from harkit.clips.dataset import Dataset
from harkit.clips.reading import VIDEO_SUFFIXES, visible_files
from harkit.clips.video import VideoFile
from harkit.datasets.survey import clip_per_file
from harkit.errors import choose

ACTIONS = ("handshake", "hug", "kick", "point", "punch", "push")
NAMES = {1: "ut-interaction", 2: "ut-interaction-2"}
CLIPS = 60  # in each set
PATTERN = r"\d+_(?P<sequence>\d+)_(?P<action>[0-5])"

_SITE = "https://cvrc.ece.utexas.edu/SDHA2010/videos/competition_1/"
DOWNLOADS = {f"{_SITE}ut-interaction_segmented_set{part}.zip": None for part in NAMES}


def load(folder: Path, *, part: int = 1) -> Dataset:
    """One of the two sets, which were filmed in different places and are each scored alone."""
    name = choose("part", part, NAMES)
    videos = {
        path.stem: path
        for path in visible_files(folder)
        if path.suffix.lower() in VIDEO_SUFFIXES and _part_of(path.relative_to(folder)) == part
    }
    clips = clip_per_file(name, videos, PATTERN, _describe, CLIPS)
    return replace(clips, clips=tuple(sorted(clips, key=lambda clip: clip.actors)))


def _part_of(path: Path) -> int:
    """Set 2 is in a folder that says so, or else numbers its sequences on from set 1's ten."""
    match = re.fullmatch(PATTERN, path.stem)
    in_its_folder = path.parent.name.endswith("set2")
    return 2 if in_its_folder or (match and int(match["sequence"]) > 10) else 1


def _describe(video: VideoFile, name: re.Match[str]) -> Clip:
    # The people are not named, so the recording that a clip was cut from stands for them.
    sequence = f"sequence{int(name['sequence']):02}"
    return Clip(video, name.string, ACTIONS[int(name["action"])], (sequence,))
