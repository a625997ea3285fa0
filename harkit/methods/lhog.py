"""Laplacian histograms of gradients, KDA and an SVM (Raju et al., 2021). Lesson 04."""

from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline

from harkit.arrays import Rows
from harkit.clips.clip import Clip
from harkit.methods.method import Method
from harkit.methods.paper import Experiment, Paper
from harkit.methods.settings import Control
from harkit.methods.views import Blocks, Span, Step, Subject, Width, as_panels, as_rows, look
from harkit.models.kda import KernelDiscriminantAnalysis
from harkit.models.svm import GaussianSVM
from harkit.vision.blocks import block_means, unit_length
from harkit.vision.gradients import gradient, level_histograms, orientation_histograms, second_order
from harkit.vision.stacks import batches

SIZE = 48  # pixels along a side of a crop


def describe(
    clip: Clip,
    subject: Subject = "frame",
    histogram: Annotated[
        Literal["grey levels", "orientations", "none"], Control("Histogram of")
    ] = "grey levels",
    blocks: Blocks = 4,
    levels: Annotated[int, Control("Grey-level bins", 2, 256)] = 256,
    orientations: Annotated[int, Control("Orientation bins", 2, 18)] = 6,
    step: Step = 5,
    span: Span = 1,
) -> Rows:
    """The histograms of every block of a picture, end to end."""
    view = look(clip, subject, step, SIZE)
    if histogram == "grey levels":
        L = (second_order(view.pictures[run]).magnitude for run in batches(view.pictures, 2**17))
        rows = np.concatenate([level_histograms(each, blocks, levels) for each in L])
    elif histogram == "orientations":
        first = gradient(view.pictures)
        orders = (first, gradient(first.magnitude))
        counts = (orientation_histograms(each, blocks, orientations) for each in orders)
        rows = np.hstack([unit_length(np.sqrt(each)) for each in counts]) / np.sqrt(2)
    else:
        rows = unit_length(np.sqrt(block_means(view.pictures, blocks)))
    return as_rows(rows, view, span)


def kda_then_svm(
    kernel: Annotated[Literal["gaussian", "linear"], Control("KDA kernel")] = "gaussian",
    width: Width = 1.5,
    regularisation: Annotated[float, Control("Regularisation", 1e-6, 1, log=True)] = 1e-3,
    landmarks: Annotated[int, Control("Landmarks", 20, 1000)] = 400,
) -> BaseEstimator:
    """KDA leaves one number fewer than there are actions, and an SVM classifies those."""
    kda = KernelDiscriminantAnalysis(kernel, width, regularisation, landmarks)
    return make_pipeline(kda, GaussianSVM(C=1))


def stages(clip: Clip, subject: Subject = "frame", step: Step = 5) -> dict[str, Any]:
    view = look(clip, subject, step, SIZE)
    panels = {
        "picture": view.pictures,
        "gradient G": gradient(view.pictures).magnitude,
        "second order L": second_order(view.pictures).magnitude,
    }
    return as_panels(panels, view, clip, step)


def by_view(
    view_2: float | None, view_5: float | None, name: str, preset: str = "paper", **settings: Any
) -> tuple[Experiment, ...]:
    """The paper's experiment on each IXMAS camera, two of which have a figure in its text."""
    frames = partial(Experiment, preset=preset, settings=settings, middle=1.0)
    on_ixmas = [
        frames(f"{name}, view {n + 1}", "ixmas", "take", figure, select={"view": f"cam{n}"})
        for n, figure in enumerate([None, view_2, None, None, view_5])
    ]
    return (
        *on_ixmas,
        frames(f"{name}, view 2", "studio-views", "take", select={"view": "cam1"}),
        frames(f"{name} of unseen people", "weizmann", papers_data=False),
    )


ACROSS_CAMERAS = [
    Experiment(
        f"Clips, trained on view 2 and tested on view {n + 1}",
        dataset,
        preset=preset,
        select={"view": "cam1"},
        test={"view": f"cam{n}"} if n != 1 else {},
        papers_data=dataset == "ixmas",
    )
    for dataset in ("ixmas", "studio-views")
    for n in (1, 2, 4)
    for preset in ("paper", "improved")
]

PAPER = Paper(
    citation="Raju, Sharma and Devender (2021), doi:10.17577/IJERTCONV9IS02001",
    method=Method(describe, kda_then_svm, stages=stages),
    changes={
        "Crop to the person": {"subject": "person"},
        "Count the orientations of both gradients": {"histogram": "orientations", "blocks": 6},
        "Describe the difference of two frames": {"subject": "motion", "step": 2},
        "Turn everyone to face right": {"subject": "motion, facing right"},
        "Pool a second into each row, with the speed": {"span": 13},
    },
    without_descriptor={"histogram": "none"},
    experiments=(
        *by_view(82.06, 72.29, "Whole frames"),
        # The paper's LDA figures are those of another paper's method, not of LHOG with LDA.
        *by_view(None, None, "With LDA: whole frames", kernel="linear"),
        Experiment("Whole frames, shuffled", "weizmann", "frame", papers_data=False),
        *ACROSS_CAMERAS,
    ),
)
