"""How well each way of making silhouettes does on each action."""

import numpy as np
from matplotlib.figure import Figure

from harkit.clips.dataset import Dataset
from harkit.evaluation import stored
from harkit.evaluation.silhouette_scores import NAME, score_ways
from harkit.methods.person import silhouettes
from harkit.plots.style import WIDTH, pictures, subplots
from harkit.vision.silhouettes import WAYS

_IN_ORDER = sorted(WAYS, key=lambda way: way == "default")


def ways_compared(clips: Dataset) -> Figure:
    """Mean IoU of every way on every action; without true masks, the ways on the first clip."""
    if rows := score_ways(clips):
        return _table(rows, clips.title)
    clip = next(clips[0].pieces())
    middle = {way: silhouettes(clip, way)[clip.length // 2] for way in _IN_ORDER}
    return pictures(middle, f"{clip.name} has no true masks: judge by eye", columns=3)


def ways_on_weizmann() -> Figure:
    """The same on real video, from the stored results."""
    return _table(stored.rows(NAME), "Weizmann (stored results)")


def _table(rows: list[stored.Row], data_set: str) -> Figure:
    counts = [row["clips"] for row in rows]
    scores = np.array([[row["iou"][way] for row in rows] for way in _IN_ORDER])
    scores = np.column_stack([scores, np.average(scores, axis=1, weights=counts)])
    figure, axes = subplots(size=(WIDTH, 3.4))
    image = axes.imshow(scores, vmin=0, vmax=1, aspect="auto")
    for (row, column), score in np.ndenumerate(scores):
        ink = "black" if score > 0.55 else "white"
        axes.text(column, row, f"{score:.2f}", ha="center", va="center", color=ink)
    axes.axvline(len(rows) - 0.5, color="white", linewidth=4)
    axes.set_xticks(range(len(rows) + 1), [*(row["action"] for row in rows), "all"])
    axes.set_yticks(range(len(_IN_ORDER)), _IN_ORDER)
    axes.set(title=f"Silhouettes against masks: {sum(counts)} clips of {data_set}", xlabel="action")
    axes.spines[:].set_visible(False)
    figure.colorbar(image, label="mean IoU", pad=0.02)
    return figure
