"""IXMAS (Weinland, Ronfard and Boyer, CVIU 104, 2006), in the clips that EPFL cropped."""

import re
from pathlib import Path

from harkit.clips.clip import Clip
from harkit.clips.dataset import Dataset
from harkit.clips.reading import find_videos
from harkit.clips.video import VideoFile
from harkit.datasets.survey import clip_per_file

CLIPS = 1800
PATTERN = r"(?P<actor>[a-z]+)(?P<take>\d)_\d\d_(?P<action>[a-z-]+)_(?P<view>cam\d)_frames_\d+_\d+"
HOW_TO_GET = "Download and unpack its clips from https://www.epfl.ch/labs/cvlab/data/data-ixmas10/."


def load(folder: Path) -> Dataset:
    """The clips found under `folder`. The view "cam4" is overhead."""
    return clip_per_file("ixmas", find_videos(folder), PATTERN, _describe, CLIPS)


def _describe(video: VideoFile, name: re.Match[str]) -> Clip:
    actor, action, take, view = name.group("actor", "action", "take", "view")
    performance = f"{actor}{take}_{action}"  # five cameras filmed it at once
    return Clip(video, name.string, action, (actor,), int(take), view, source=performance)
