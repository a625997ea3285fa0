"""The colours of every figure and widget. They stay apart for colour-blind readers."""

from functools import cache

import cv2
import numpy as np

from harkit.arrays import Array
from harkit.errors import choose

# Okabe and Ito's palette, then five of Paul Tol's, so that twelve actions have a colour each.
BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, RED, YELLOW, GREY = "#56b4e9", "#d55e00", "#f0e442", "#7a7a7a"
TOL = ("#999933", "#aa4499", "#44aa99", "#882255", "#ddcc77")
CYCLE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY, *TOL)
OVER_VIDEO = (YELLOW, SKY, RED, GREEN, PINK, ORANGE)  # the brightest first


@cache
def colour_map(name: str) -> Array:
    """(256, 3) uint8 RGB, from the lowest value to the highest.

    >>> colour_map("grey")[[0, 255]].tolist()
    [[0, 0, 0], [255, 255, 255]]
    """
    maps = {
        "grey": _blend((0, 0, 0), (255, 255, 255)),
        "heat": _from_opencv(cv2.COLORMAP_VIRIDIS),
        "signed": _blend(
            (16, 80, 170), (100, 170, 220), (247, 247, 247), (245, 170, 70), (200, 70, 0)
        ),
        "cyclic": _from_opencv(cv2.COLORMAP_TWILIGHT),
    }
    return choose("colour map", name, maps)


def natural_colours(values: Array, name: str | None = None) -> tuple[str, float, float]:
    """A colour map that suits these values (unless one is named), and the range that it spans.

    >>> natural_colours(np.array([-1.0, 3.0, np.nan]))
    ('signed', -3.0, 3.0)
    """
    if values.dtype in (bool, np.uint8) and name is None:
        return "grey", 0, 1 if values.dtype == bool else 255
    low, high = float(values.min()), float(values.max())
    if not np.isfinite([low, high]).all():
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    name = name or ("signed" if low < 0 < high else "heat")
    if name == "signed":
        high = max(-low, high) or 1.0
        low = -high  # so that zero is white
    return name, low, high if high > low else low + max(1, abs(low))


def _blend(*stops: tuple[int, int, int]) -> Array:
    places = np.linspace(0, 255, len(stops))
    channels = [np.interp(range(256), places, channel) for channel in zip(*stops, strict=True)]
    return np.stack(channels, axis=1).round().astype(np.uint8)


def _from_opencv(code: int) -> Array:
    return cv2.applyColorMap(np.arange(256, dtype=np.uint8)[None], code)[0, :, ::-1].copy()
