"""What trained methods make of a new recording: a label, and the label over time. Lesson 07."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from harkit import cache
from harkit.arrays import Array, Frame, Frames, Rows
from harkit.clips.clip import PIECE_FRAMES, Clip
from harkit.clips.dataset import Dataset
from harkit.clips.footage import FPS, Edited
from harkit.errors import HarkitError
from harkit.fingerprint import fingerprint
from harkit.methods.features import Features
from harkit.methods.method import UNKNOWN, Method
from harkit.progress import checkpoint, track
from harkit.vision.camera import STILL, camera_path

WINDOW = 2 * FPS  # frames that one label rests on: about as many as a training clip has
STEP = 10  # frames from one label to the next
CAMERA_SHIFT = 0.015  # of the picture's diagonal; a tripod trembles less
NOBODY = "It found nobody. Keep the whole person in view and moving, before a plain background."
CAMERA_MOVED = "The camera moved, which methods can take for the person's motion. Stand it still."


class Span(NamedTuple):
    """A stretch of a recording, in seconds, that has one label."""

    start: float
    end: float
    label: str


@dataclass(frozen=True, eq=False)
class Prediction:
    """One method's reading of one recording.

    Attributes
    ----------
    label : str
        For the recording as a whole; "unknown" if the method found nobody.
    scores : Series
        One for each action, the best first. Each method has a scale of its own.
    over_time : DataFrame
        The scores of the two seconds round each moment, by the second at which it starts.
    """

    method: str
    label: str
    scores: pd.Series
    over_time: pd.DataFrame
    seconds: float
    camera_moved: bool

    @property
    def spans(self) -> list[Span]:
        """The label over time."""
        best = self.over_time.fillna(-np.inf).idxmax(axis="columns")
        labels = best.where(self.over_time.notna().any(axis="columns"), UNKNOWN)
        changes = [next(run) for _, run in groupby(labels.items(), lambda moment: moment[1])]
        ends = [*(start for start, _ in changes[1:]), self.seconds]
        return [Span(at, end, str(label)) for (at, label), end in zip(changes, ends, strict=True)]

    @property
    def notes(self) -> list[str]:
        return [NOBODY] * (self.label == UNKNOWN) + [CAMERA_MOVED] * self.camera_moved

    def to_record(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        return {
            "method": self.method,
            "label": self.label,
            "scores": {str(label): round(s, 4) for label, s in self.scores.dropna().items()},
            "over_time": [span._asdict() for span in self.spans],
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        spans = [f"  {start:6.1f} to {end:6.1f} s  {label}" for start, end, label in self.spans]
        shown = spans if len(spans) > 1 else []
        return "\n".join([f"{self.method}: {self.label}", *shown, *self.notes])


def trained(method: Method, clips: Dataset) -> Method:
    """A fitted copy of `method`. The second time, it comes from the cache."""
    if len(clips.labels) < 2:
        raise HarkitError(f"{clips.name} has fewer than two actions. Record or select another.")
    key = method.recipe and fingerprint(method.recipe, [clip.identity for clip in clips])
    return cache.on_disk(key, lambda: clone(method).fit(clips))


def predict(models: Sequence[Method], clip: Clip) -> list[Prediction]:
    """Each trained method's prediction. The recording is decoded once, a piece at a time."""
    readers = [_Reader(model) for model in models]
    starts: list[int] = []
    done, moved = 0, False
    for piece in track(clip.pieces(), f"Watching {clip.name}", -(-clip.length // PIECE_FRAMES)):
        steps = np.arange(0, piece.length, STEP)
        firsts = np.clip(steps + (STEP - WINDOW) // 2, 0, max(0, piece.length - WINDOW))
        for reader in readers:
            checkpoint()
            reader.read(piece, firsts)
        moved = moved or camera_moved(piece.frames)
        starts.extend(done + steps)
        done += piece.length
    return [reader.conclude(np.array(starts) / FPS, clip.seconds, moved) for reader in readers]


def camera_moved(frames: Frames) -> bool:
    """Whether the scene itself shifts: slowly over all the frames, or quickly within a few."""
    height, width = frames.shape[1:3]
    corners = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
    slow = frames[:: max(1, len(frames) // 4)]
    quick = (frames[first : first + 7 : 3] for first in range(0, len(frames), WINDOW))
    paths = (path for path in map(camera_path, [slow, *quick]) if path is not None)
    limit = CAMERA_SHIFT * np.hypot(width, height)
    return any(np.ptp((path - STILL) @ corners, axis=0).max() > limit for path in paths)


class _Reader:
    """One method's scores so far. It keeps no frames and no features, so memory stays flat."""

    def __init__(self, model: Method) -> None:
        self.model, self.features = model, model.features(testing=True)
        self.row_scores: list[pd.DataFrame] = []
        self.window_scores: list[Array] = []

    def read(self, piece: Clip, firsts: Array) -> None:
        self.row_scores += self.model.row_scores([piece], self.features)
        different, which = np.unique(firsts, return_inverse=True)
        windows = [self.model.encode(_rows_in(self.features, piece, n)) for n in different]
        scores = [self.model.clip_scores(each) for each in self.model.score_batch(windows)]
        self.window_scores += [scores[n] for n in which]

    def conclude(self, starts: Array, seconds: float, moved: bool) -> Prediction:
        model, rows = self.model, pd.concat(self.row_scores)
        scores = pd.Series(model.clip_scores(rows), model.classes_, float)
        over_time = pd.DataFrame(self.window_scores, pd.Index(starts, name="s"), model.classes_)
        ranked = scores.sort_values(ascending=False, kind="stable")
        return Prediction(model.title, model.label(rows), ranked, over_time, seconds, moved)


def _rows_in(features: Features, piece: Clip, first: int) -> Rows:
    """The rows of the window that starts at frame `first`."""
    rows = features.of(piece)
    if len(rows) * WINDOW < piece.length:  # too few to share out, so describe the window itself
        held = replace(piece, footage=_Held(piece.footage))
        return features.of(held.cut(first / FPS, (first + WINDOW) / FPS))
    start, stop = (round(frame * len(rows) / piece.length) for frame in (first, first + WINDOW))
    return rows[start:stop]


@dataclass(frozen=True)
class _Held(Edited):
    """Footage whose excerpts come from the frames in memory, and are not decoded again."""

    def stream(self, first: int = 0) -> Iterator[Frame]:
        return iter(Clip(self.original, "held").frames[first:])

    def masks(self) -> Array | None:
        return self.original.masks()
