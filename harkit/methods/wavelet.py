"""Daubechies complex wavelets and an SVM (doi:10.1007/978-3-030-30645-8_33). Lesson 05."""

from typing import Annotated, Any, Literal

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harkit.arrays import Array, Rows
from harkit.clips.clip import Clip
from harkit.methods.method import Method
from harkit.methods.paper import Experiment, Paper
from harkit.methods.settings import Control
from harkit.methods.views import Blocks, Span, Step, Subject, Width, as_panels, as_rows, look
from harkit.models.svm import GaussianSVM
from harkit.vision.blocks import block_means, resized, unit_length
from harkit.vision.stacks import batches
from harkit.vision.wavelets import BANKS, Wavelet, mosaic, transform

Family = Annotated[Wavelet, Control("Wavelet")]
Length = Annotated[Literal[6, 10, 14], Control("Filter length (taps)")]
Levels = Annotated[int, Control("Levels", 0, 7)]
Size = Annotated[Literal[32, 64, 128, 256], Control("Picture size (pixels)")]


def band_magnitudes(
    pictures: Array, levels: int, blocks: int, wavelet: Wavelet = "complex", length: int = 6
) -> Rows:
    """The mean magnitude in each block of each detail band, in grey levels.

    With no levels there is no transform, and the blocks are those of the picture itself.
    """
    rows = []
    for run in batches(pictures, 2**18):
        details = transform(pictures[run], levels, wavelet=wavelet, length=length).details
        # The filters double the brightness at each level.
        means = [block_means(abs(bands), blocks) / 2**n for n, bands in enumerate(details, 1)]
        means = means or [block_means(pictures[run], blocks)]
        rows.append(np.hstack([each.reshape(len(each), -1) for each in means]))
    return np.vstack(rows)


def describe(
    clip: Clip,
    subject: Subject = "frame",
    size: Size = 256,
    wavelet: Family = "complex",
    length: Length = 6,
    levels: Levels = 5,
    blocks: Blocks = 4,
    normalise: Annotated[bool, Control("Normalise the contrast")] = False,
    step: Step = 5,
    span: Span = 1,
) -> Rows:
    """The detail bands of levels 1 to `levels`, pooled over blocks."""
    side = max(size, 2**levels)
    view = look(clip, subject, step, side)
    rows = band_magnitudes(resized(view.pictures, (side, side)), levels, blocks, wavelet, length)
    return as_rows(unit_length(np.sqrt(rows)) if normalise else rows, view, span)


def rbf_svm(
    C: Annotated[float, Control("Penalty for errors (C)", 0.001, 1000, log=True)] = 10.0,
    width: Width = 1.0,
    standardise: Annotated[bool, Control("Standardise the features")] = True,
) -> BaseEstimator:
    """A support vector machine with a radial basis function kernel."""
    svm = GaussianSVM(C, width)
    return make_pipeline(StandardScaler(), svm) if standardise else svm


def stages(
    clip: Clip,
    subject: Subject = "frame",
    size: Size = 256,
    wavelet: Family = "complex",
    length: Length = 6,
    levels: Levels = 5,
    step: Step = 5,
) -> dict[str, Any]:
    side = max(size, 2**levels)
    view = look(clip, subject, step, side)
    pictures = resized(view.pictures, (side, side))
    bands = mosaic(transform(pictures, levels, wavelet=wavelet, length=length), np.abs)
    return as_panels({"picture": pictures, "subband magnitudes": bands}, view, clip, step)


# The paper claims that deeper is better, and that its wavelet beats the other two.
CLAIMS = [
    Experiment(
        f"{wavelet.capitalize()}, to level {levels}",
        dataset,
        protocol,
        preset=preset,
        settings={"wavelet": wavelet, "levels": levels},
        papers_data=dataset != "weizmann",
    )
    for dataset, protocol, preset, depths in [
        ("casia", "actor", "paper", (1, 3, 5)),
        ("kth", "official", "paper", (1, 5)),
        ("weizmann", "actor", "paper", (1, 3, 5, 7)),
        ("weizmann", "actor", "improved", (1, 3, 5)),
    ]
    for wavelet in BANKS
    for levels in depths
]

PAPER = Paper(
    citation="The Daubechies complex wavelet paper, doi:10.1007/978-3-030-30645-8_33",
    method=Method(describe, rbf_svm, stages=stages),
    changes={
        "Crop to the person, at 32 pixels": {"subject": "person", "size": 32, "levels": 3},
        "Describe the difference of two frames": {"subject": "motion", "step": 2},
        "Turn everyone to face right": {"subject": "motion, facing right"},
        "Finer blocks, and normalised contrast": {
            "blocks": 8,
            "normalise": True,
            "standardise": False,
            "width": 1.5,
        },
        "Pool 0.4 s into each row, with the speed": {"span": 5},
    },
    without_descriptor={"levels": 0},
    experiments=(
        Experiment("Frames of unseen people", "casia", middle=1.0),
        Experiment("Frames, shuffled", "casia", "frame"),
        *CLAIMS,
    ),
)
