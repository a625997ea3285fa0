"""Choose a clip to show, whatever data set a lesson is given."""

from harkit.clips.clip import Clip
from harkit.clips.dataset import Dataset

MOST_SECONDS = 10


def example(clips: Dataset, *labels: str) -> Clip:
    """A clip of the first of these actions that the data set has, or else its first clip.

    >>> import harkit
    >>> example(harkit.load("studio"), "walking", "walk").label
    'walk'
    """
    return opening(
        next((clip for label in labels for clip in clips if clip.label == label), clips[0])
    )


def opening(clip: Clip) -> Clip:
    """A short clip whole, or the start of a long one, so that an explorer answers at once."""
    return clip if clip.seconds <= MOST_SECONDS else clip.cut(0, MOST_SECONDS)
