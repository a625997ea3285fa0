"""One look for every matplotlib figure."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from harkit.arrays import Array
from harkit.clips.clip import Clip
from harkit.plots.colours import CYCLE, colour_map, natural_colours

WIDTH = 9.0  # inches: a notebook's column on a laptop
INK = "#333333"
STYLE: dict[Any, Any] = {
    "figure.facecolor": "white",  # a white card reads in the dark theme too
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "font.size": 10,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=CYCLE),
    "axes.titlesize": 11,
    "axes.labelcolor": INK,
    "axes.edgecolor": "#999999",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "xtick.color": INK,
    "ytick.color": INK,
    "lines.linewidth": 2,
    "legend.frameon": False,
    "image.interpolation": "nearest",
}


class NotebookFigure(Figure):
    """Shows itself, once, as the last line of a cell. pyplot need not be imported."""

    photographic = False

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        kind = "jpeg" if self.photographic else "png"  # noisy video is ten times larger as PNG
        self.savefig(file := BytesIO(), format=kind)
        return {f"image/{kind}": file.getvalue(), "text/plain": self.get_suptitle() or "Figure"}

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self._repr_mimebundle_(), raw=True)


def subplots(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] = (WIDTH, 3.2), **options: Any
) -> tuple[NotebookFigure, Any]:
    """Like `plt.subplots`, in the course's look, which later pyplot figures take on too."""
    mpl.rcParams.update(STYLE)
    figure = NotebookFigure(figsize=size)
    return figure, figure.subplots(rows, columns, **options)


def pictures(
    titled: Mapping[str, Array], title: str = "", *, columns: int = 5, colours: str | None = None
) -> Figure:
    """A row or grid of titled pictures, coloured as the player would colour them.

    >>> len(pictures({"mask": np.eye(4, dtype=bool), "signed": np.eye(4) - 0.5}).axes)
    2
    """
    columns = min(columns, len(titled))
    rows = -(-len(titled) // columns)
    tallness = max(np.shape(picture)[0] / np.shape(picture)[1] for picture in titled.values())
    width = min(WIDTH / columns, 2.8 / tallness)
    size = (max(width * columns, 5), rows * (width * tallness + 0.3) + 0.35 * bool(title))
    figure, grid = subplots(rows, columns, size=size, squeeze=False)
    for axes in grid.flat:
        axes.set_axis_off()
    for axes, (caption, picture) in zip(grid.flat, titled.items(), strict=False):
        picture = np.asarray(picture)
        name, low, high = natural_colours(picture, colours)
        axes.imshow(picture, cmap=ListedColormap(colour_map(name) / 255), vmin=low, vmax=high)
        axes.set_title(caption, fontsize=10)
        figure.photographic |= picture.ndim == 3 and picture.shape[0] > 40
    if title:
        figure.suptitle(title)
    return figure


def contact_sheet(clip: Clip, count: int = 5) -> Figure:
    """Frames spread evenly over a clip."""
    numbers = np.linspace(0, clip.length - 1, count).round().astype(int).tolist()
    return pictures({f"frame {n}": next(clip.footage.stream(n)) for n in numbers}, clip.name)
