"""Ways to split clips into training and test sets. Explained in lesson 06."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from harkit.arrays import Array
from harkit.clips.clip import Clip
from harkit.errors import HarkitError, choose

Fold = tuple[Array, Array]  # positions of the training clips, and of the test clips
Clips = Sequence[Clip]


def by_actor(clips: Clips) -> list[Fold]:
    """Leave one actor out. A pair is tested once, with both people out of training."""
    return _leave_out(clips, lambda clip: clip.actors or (clip.source,))


def by_clip(clips: Clips) -> list[Fold]:
    """Leave one clip out, together with any others cut from its file."""
    return _leave_out(clips, lambda clip: (clip.source,))


def by_take(clips: Clips) -> list[Fold]:
    """Test on each take in turn, and train on the others."""
    if len({clip.take for clip in clips} - {None}) < 2:
        raise HarkitError('These clips do not have several takes. Use the protocol "actor".')
    return _leave_out(clips, lambda clip: (clip.take,))


def official(clips: Clips) -> list[Fold]:
    """The data set's own split."""
    sides = np.array([clip.split for clip in clips])
    if not {"train", "test"} <= set(sides):
        raise HarkitError('These clips have no official split. Use the protocol "actor".')
    return [(np.flatnonzero(sides == "train"), np.flatnonzero(sides == "test"))]


def holdout(clips: Clips) -> list[Fold]:
    """Test on a quarter of the files, spread evenly over the actions; always the same ones."""
    label_of = {clip.source: clip.label or "" for clip in clips}
    shuffled = np.random.default_rng(0).permutation(sorted(label_of))
    tested = set(sorted(shuffled, key=label_of.__getitem__)[1::4])
    is_test = np.array([clip.source in tested for clip in clips])
    return [(np.flatnonzero(~is_test), np.flatnonzero(is_test))]


PROTOCOLS = {
    "actor": by_actor,
    "clip": by_clip,
    "official": official,
    "take": by_take,
    "holdout": holdout,
}


def folds(clips: Clips, protocol: str) -> list[Fold]:
    """Split clips by a named protocol, making sure that every fold can train and test."""
    splits = choose("protocol for whole clips", protocol, PROTOCOLS)(clips)
    if not all(len(train) and len(test) for train, test in splits):
        raise HarkitError(
            f'The protocol "{protocol}" leaves nothing to train or to test on. Record at least '
            "two people, each in files of their own, or select more clips."
        )
    return splits


def _leave_out(clips: Clips, groups_of: Callable[[Clip], tuple[Hashable, ...]]) -> list[Fold]:
    """Test each group in turn; train on the clips that share neither a group nor a file with it."""
    groups = [frozenset(groups_of(clip)) for clip in clips]
    splits = []
    for group in dict.fromkeys(groups):
        test = [n for n in range(len(clips)) if groups[n] == group]
        files = {clips[n].source for n in test}
        train = [
            n for n, clip in enumerate(clips) if not groups[n] & group and clip.source not in files
        ]
        splits.append((np.array(train, int), np.array(test, int)))
    return splits
