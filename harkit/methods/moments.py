"""Image moments and a recurrent network (Khan et al., 2014). Explained in lesson 02."""

from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from harkit.arrays import Masks, Rows
from harkit.clips.clip import Clip
from harkit.clips.footage import FPS
from harkit.methods import person
from harkit.methods.method import Method
from harkit.methods.paper import Experiment, Paper
from harkit.methods.settings import Control
from harkit.models.jordan import JordanNetwork
from harkit.vision import moment_features
from harkit.vision.moments import centroids, equivalent_ellipses, raw_moments
from harkit.vision.motion_history import differences

Foreground = Annotated[Literal["xor", "empty frame", "default"], Control("Silhouettes")]

MEDIAL = 0.4  # the paper's medial confusion matrix holds this share of its frames
CHANGE = 20  # grey levels, over two frames, at which a pixel is moving


def describe(
    clip: Clip,
    foreground: Foreground = "xor",
    shape: Annotated[Literal["all", "invariants", "none"], Control("Moments")] = "all",
    motion: Annotated[bool, Control("Moments of the moving pixels")] = False,
    swing: Annotated[bool, Control("Their swing over a second")] = False,
) -> Rows:
    """A row for each frame. Everyone in it counts as one shape."""
    raw = raw_moments(silhouettes(clip, foreground))
    times = np.flatnonzero(raw[:, 0, 0])
    if shape != "all":
        times = times[person.whole_frames(clip)[times]]
    if not len(times):
        return np.empty((0, 0))
    raw, centres = raw[times], centroids(raw[times])

    parts = [moment_features.every_moment(raw)] if shape == "all" else []
    if shape == "invariants":
        parts.append(moment_features.invariants(raw))
    if shape != "all" or motion:
        height = person.height(clip)
    if shape != "all":
        parts.append(moment_features.velocities(times, centres) / height)
    if motion:
        moving = raw_moments(differences(clip.grey, gap=2) > CHANGE)
        parts.append(moment_features.where_it_moves(moving[times], centres, height))
    if swing:
        parts.append(moment_features.swings(np.hstack(parts), FPS))

    rows = np.full((clip.length, sum(part.shape[1] for part in parts)), np.nan)
    rows[times] = np.hstack(parts)
    return rows


def silhouettes(clip: Clip, foreground: str) -> Masks:
    """The paper dilates and erodes. The default silhouettes are tidy already."""
    return person.silhouettes(clip, foreground, closing=int(foreground != "default"))


def stages(clip: Clip, foreground: Foreground = "xor") -> dict[str, Any]:
    masks = silhouettes(clip, foreground)
    return {"silhouette": masks, "ellipse": equivalent_ellipses(raw_moments(masks))}


def jordan(
    hidden: Annotated[int, Control("Hidden units", 1, 300)] = 48,
    epochs: Annotated[int, Control("Most epochs", 1, 5000, log=True)] = 100,
    rate: Annotated[float, Control("Learning rate", 0.00001, 1, log=True)] = 0.0001,
    adam: Annotated[bool, Control("Adam, not plain descent")] = False,
    feedback: Annotated[bool, Control("Feedback")] = True,
    scramble: Annotated[float, Control("Scrambled feedback (share of frames)", 0, 1)] = 0.0,
    seed: Annotated[int, Control("Seed", 0, 99)] = 0,
) -> Pipeline:
    """Raw moments run to 10^11 and would saturate every sigmoid, so they become z-scores first."""
    network = JordanNetwork(hidden, epochs=epochs, rate=rate, adam=adam, seed=seed)
    return make_pipeline(StandardScaler(), network.set_params(feedback=feedback, scramble=scramble))


def _by_frame(dataset: str, protocol: str, *presets: str) -> list[Experiment]:
    own = dataset == "the authors' own"
    return [
        Experiment(
            title,
            dataset,
            protocol,
            reported if own else None,
            preset,
            middle=middle,
            papers_data=own,
        )
        for title, middle, reported in [("All frames", 1, 80.8), ("Medial frames", MEDIAL, 97.0)]
        for preset in presets
    ]


_variant = partial(Experiment, dataset="weizmann", papers_data=False)

PAPER = Paper(
    "Khan et al. (2014), An Efficient Algorithm for Recognition of Human Actions",
    Method(describe, jordan, stages=stages),
    changes={
        "Adam in place of a tiny fixed step": {"adam": True, "rate": 0.02, "epochs": 15},
        "Scramble half the feedback in training": {"scramble": 0.5},
        "Whole silhouettes": {"foreground": "default"},
        "Only the invariants, and speed in body heights": {"shape": "invariants"},
        "Moments of the moving pixels, too": {"motion": True},
        "How much each feature swings in a second": {"swing": True},
    },
    without_descriptor={"shape": "none", "motion": False},
    experiments=(
        *_by_frame("the authors' own", "holdout", "paper"),
        *_by_frame("weizmann", "actor", "paper", "improved"),
        *_by_frame("ut-interaction", "actor", "paper", "improved"),
        _variant("First frame subtracted, not XOR", settings={"foreground": "empty frame"}),
        _variant("No feedback", preset="improved", settings={"feedback": False}),
        _variant("All frames, 100 epochs", protocol="holdout", middle=1),
        _variant(
            "All frames, 3,000 epochs", protocol="holdout", middle=1, settings={"epochs": 3000}
        ),
    ),
)
