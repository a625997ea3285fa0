"""The CASIA action database, of the Institute of Automation, Chinese Academy of Sciences."""

import re
from pathlib import Path

from harkit.clips.clip import Clip
from harkit.clips.dataset import Dataset
from harkit.clips.reading import find_videos
from harkit.clips.video import VideoFile
from harkit.datasets.survey import clip_per_file

CLIPS = 1446
PATTERN = (
    r"(?P<view>angleview|horizontalview|topdownview)"
    r"_(?P<people>(?:p\d\d){1,2})_(?P<action>\w+)_a(?P<take>\d+)"
)
HOW_TO_GET = (
    "Ask its authors for it at http://www.cbsr.ia.ac.cn/english/Action%20Databases%20EN.asp."
)


def load(folder: Path) -> Dataset:
    """The clips found under `folder`, of every action and view."""
    videos = {stem.removeprefix("casia_"): path for stem, path in find_videos(folder).items()}
    return clip_per_file("casia", videos, PATTERN, _describe, CLIPS)


def _describe(video: VideoFile, name: re.Match[str]) -> Clip:
    actors = tuple(dict.fromkeys(re.findall(r"p\d\d", name["people"])))  # one name has p13p13
    view, _, performance = name.string.partition("_")  # three cameras filmed it at once
    return Clip(
        video, video.path.stem, name["action"], actors, int(name["take"]), view, source=performance
    )
