"""Kalman trajectories and nearest neighbours (Jaouedi et al.). Explained in lesson 01."""

from typing import Annotated, Any, Literal

import numpy as np

from harkit.arrays import Array, Masks, Rows
from harkit.clips.clip import Clip
from harkit.clips.footage import FPS
from harkit.methods import person
from harkit.methods.method import Method
from harkit.methods.paper import Experiment, Paper
from harkit.methods.settings import Control
from harkit.vision import kalman, regions, trajectories
from harkit.vision.moments import ellipses
from harkit.vision.tracking import Followed, follow

Foreground = Annotated[Literal["mixture", "default"], Control("Silhouettes")]
Model = Annotated[kalman.Model, Control("Motion model")]
ProcessNoise = Annotated[float, Control("Process noise (% of height)", 0.01, 10, log=True)]
MeasurementNoise = Annotated[float, Control("Measurement noise (% of height)", 0.1, 30, log=True)]
Vector = Annotated[
    Literal["positions", "track", "box", "track and box"],
    Control("Features"),
]

POINTS = 20  # of a resampled track
FEWEST_FRAMES = 5  # that say anything about motion


def describe(
    clip: Clip,
    foreground: Foreground = "mixture",
    model: Model = "constant velocity",
    process_noise: ProcessNoise = 2.0,
    measurement_noise: MeasurementNoise = 1.0,
    vector: Vector = "positions",
    window: Annotated[int, Control("Window (frames)", 10, 300)] = 300,
) -> Rows:
    """A row for each window of the person's track. A window of 300 frames is the whole clip."""
    masks = silhouettes(clip, foreground)
    track = follow(masks, model, process_noise=process_noise, measurement_noise=measurement_noise)
    if vector == "positions":
        usable, unit = ~np.isnan(track.filtered[:, 0]), 1.0
    else:
        usable = regions.whole_frames(track.boxes, masks.shape[2])
        unit = np.percentile(track.boxes[usable, 3], 80) if usable.any() else 1.0

    window = min(window, clip.length)
    starts = np.linspace(0, clip.length - window, 1 + 5 * (clip.length - window) // window)
    spans = [first + np.flatnonzero(usable[first : first + window]) for first in starts.astype(int)]
    enough = max(FEWEST_FRAMES, max(map(len, spans)) / 2)
    rows = {
        n: _row(track, span, unit, vector) for n, span in enumerate(spans) if len(span) >= enough
    }
    if not rows:
        return np.empty((0, 0))
    nobody = next(iter(rows.values())) * np.nan
    return np.array([rows.get(n, nobody) for n in range(len(spans))])


def _row(track: Followed, times: Array, unit: float, vector: str) -> Rows:
    if vector == "positions":
        return trajectories.resampled(track.filtered[times], POINTS).ravel()
    seconds, parts = times / FPS, []
    if "track" in vector:
        parts.append(trajectories.track_statistics(seconds, track.filtered[times]))
    if "box" in vector:
        parts.append(
            trajectories.box_statistics(seconds, track.boxes[times], track.measured[times])
        )
    # Without the root, the wide differences between runners would drown those between wavers.
    return np.sqrt(np.hstack(parts) / unit)


def silhouettes(clip: Clip, foreground: str) -> Masks:
    """The mixture marks stray pixels everywhere, so its specks are removed."""
    return person.silhouettes(clip, foreground, opening=int(foreground == "mixture"))


def stages(
    clip: Clip,
    foreground: Foreground = "mixture",
    model: Model = "constant velocity",
    process_noise: ProcessNoise = 2.0,
    measurement_noise: MeasurementNoise = 1.0,
) -> dict[str, Any]:
    masks = silhouettes(clip, foreground)
    track = follow(masks, model, process_noise=process_noise, measurement_noise=measurement_noise)
    return {"silhouette": masks} | overlays(track)


def overlays(track: Followed) -> dict[str, Any]:
    """A track as keywords for `harkit.show`."""
    return {
        "box": track.boxes,
        "track": {"measured": track.measured, "filtered": track.filtered},
        "ellipse": {"doubt": ellipses(track.filtered, track.covariance)},
    }


CLASSIFIERS = {
    "knn": ("10 nearest neighbours", 71.1),
    "svm": ("SVM", 66),
    "bayes": ("Naive Bayes", 61),
}

PAPER = Paper(
    "Jaouedi, Boujnah, Htiwich and Bouhlel, Human Action Recognition to Human Behavior Analysis",
    Method(describe, "knn", stages=stages, k=10, standardise=False),
    changes={
        "Speed and sway in body heights, not positions": {"vector": "track", "standardise": True},
        "Silhouettes that keep a person who stays in place": {"foreground": "default"},
        "The box round the person, too": {"vector": "track and box"},
        "Five neighbours, not ten": {"k": 5},
        "Windows of a second and a half, which vote": {"window": 38},
    },
    without_descriptor={"vector": "box"},
    experiments=tuple(
        experiment
        for name, (title, reported) in CLASSIFIERS.items()
        for experiment in (
            Experiment(title, "kth", "official", reported, settings={"classifier": name}),
            Experiment(title, "weizmann", settings={"classifier": name}, papers_data=False),
        )
    ),
)
