"""What lesson 07 uses until there are recordings: a small data set, and a clip of many actions."""

from dataclasses import replace

import cv2
import numpy as np

from harkit.clips.clip import Clip
from harkit.clips.dataset import Dataset
from harkit.widgets.explorers.choosing import one_of_each

MOST_CLIPS = 20
PART_SECONDS = 3


def a_few(clips: Dataset, *labels: str) -> Dataset:
    """As much as a class records in ten minutes: these actions, or else as many others."""
    chosen = sorted(clips.labels, key=lambda label: label not in labels)[: len(labels)]
    return clips.select(label=chosen).sample(MOST_CLIPS)


def one_after_another(clips: Dataset) -> Clip:
    """The start of a clip of each action, spliced into one recording that is named after them."""
    parts = [clip.cut(0, PART_SECONDS) for clip in one_of_each(clips)]
    size = parts[0].frames.shape[2:0:-1]
    frames = np.array([cv2.resize(frame, size) for part in parts for frame in part.frames])
    name = ", ".join(f"{part.label} {part.seconds:.1f} s" for part in parts)
    spliced = Clip.from_frames(frames, name, actors=tuple(clips.actors))
    return replace(spliced, source=parts[0].source)
