"""How well each way of making silhouettes does on each clip."""

import numpy as np
from matplotlib.figure import Figure

from harkit.clips.dataset import Dataset
from harkit.methods.person import silhouettes
from harkit.plots.style import WIDTH, pictures, subplots
from harkit.progress import track
from harkit.vision.regions import iou
from harkit.vision.silhouettes import WAYS


def ways_compared(clips: Dataset) -> Figure:
    """Mean IoU of every way on every clip; without true masks, the ways on the first clip."""
    names = sorted(WAYS, key=lambda way: way == "default")
    judged = [(clip, clip.masks) for clip in clips if clip.masks is not None]
    if not judged:
        clip = next(clips[0].pieces())
        middle = {way: silhouettes(clip, way)[clip.length // 2] for way in names}
        return pictures(middle, f"{clip.name} has no true masks: judge by eye", columns=3)

    columns = [
        [iou(WAYS[way](clip.frames), truth).mean() for way in names]
        for clip, truth in track(judged, "Making silhouettes", len(judged))
    ]
    scores = np.transpose([*columns, np.mean(columns, axis=0)])
    figure, axes = subplots(size=(WIDTH, 3.4))
    image = axes.imshow(scores, vmin=0, vmax=1, aspect="auto")
    for (row, column), score in np.ndenumerate(scores):
        ink = "black" if score > 0.55 else "white"
        axes.text(column, row, f"{score:.2f}", ha="center", va="center", color=ink)
    axes.axvline(len(judged) - 0.5, color="white", linewidth=4)
    axes.set_xticks(
        range(len(judged) + 1), [*(clip.label or clip.name for clip, _ in judged), "mean"]
    )
    axes.set_yticks(range(len(names)), names)
    axes.set(
        title=f"Silhouettes against true masks: {len(judged)} clips of {clips.title}",
        xlabel="action",
    )
    axes.spines[:].set_visible(False)
    figure.colorbar(image, label="mean IoU", pad=0.02)
    return figure
