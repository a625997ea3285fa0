"""Ways to tell a person from the scene: frames in, masks out. Explained in lesson 00."""

from collections.abc import Callable

import cv2
import numpy as np

from harkit.arrays import Array, Frame, Frames, Masks
from harkit.vision.background import P, disc, distance, empty_scene, median_picture, spread_over
from harkit.vision.camera import camera_path, exposed_like, moved
from harkit.vision.regions import as_bytes


def luminance(frames: Frames) -> Array:
    """(time, height, width) uint8 grey."""
    return np.stack([cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames])


def by_luminance(frames: Frames, *, offset: float = 0) -> Masks:
    """Whatever is darker than its frame's mean luminance plus `offset` grey levels."""
    return np.stack([grey < grey.mean() + offset for grey in luminance(frames)])


def by_empty_frame(frames: Frames, *, empty: Frame | None = None, threshold: float = 30) -> Masks:
    """Whatever differs from a picture of the `empty` scene, which by default is the first frame."""
    scene = frames[0] if empty is None else empty
    return np.stack([distance(frame, scene) > threshold for frame in frames])


def by_xor(frames: Frames, *, offset: float = 0) -> Masks:
    """Whatever has crossed the mean luminance since the frame before. Frame 0 is empty."""
    dark = by_luminance(frames, offset=offset)
    return dark ^ np.concatenate([dark[:1], dark[:-1]])


def by_median(frames: Frames, *, threshold: float = 30) -> Masks:
    """Whatever differs from each pixel's median over time. It loses a person who stays put."""
    median = median_picture(frames[spread_over(len(frames))])
    return by_empty_frame(frames, empty=median, threshold=threshold)


def by_mixture(frames: Frames, *, history: int = 500, deviations: float = 4) -> Masks:
    """Whatever is far from the Gaussians that a pixel has learnt over its last `history` frames.

    Zivkovic (2004), as OpenCV's MOG2. Shadows count as background, and frame 0 is empty.
    """
    mixture = cv2.createBackgroundSubtractorMOG2(history, deviations**2)
    masks = np.stack([mixture.apply(frame) == 255 for frame in frames])
    masks[0] = False
    return masks


def tidy(masks: Masks, *, closing: int = 0, opening: int = 0) -> Masks:
    """Close gaps (dilate, erode) and then remove specks (erode, dilate), up to these radii."""
    tidied = np.empty_like(masks)
    for time, mask in enumerate(masks):
        closed = cv2.morphologyEx(as_bytes(mask), cv2.MORPH_CLOSE, disc(2 * closing + 1))
        tidied[time] = cv2.morphologyEx(closed, cv2.MORPH_OPEN, disc(2 * opening + 1))
    return tidied


def by_empty_scene(frames: Frames) -> Masks:
    """The default."""
    path = camera_path(frames)
    middle = frames[len(frames) // 2]
    times = spread_over(len(frames))
    samples = [
        frames[t] if path is None else moved(frames[t], np.linalg.inv(path[t]), onto=middle)
        for t in times
    ]
    scene, threshold, stage, size = empty_scene(
        np.stack([exposed_like(s, middle) for s in samples])
    )
    masks = np.zeros(frames.shape[:3], bool)
    if not size:
        return masks
    edges = cv2.morphologyEx(cv2.cvtColor(scene, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, disc(3))
    limit = cv2.convertScaleAbs(edges, alpha=P["edge"], beta=threshold * P["seen"])
    for time, frame in enumerate(frames):
        behind = scene if path is None else moved(scene, path[time], onto=frame)
        change = distance(frame, exposed_like(behind, frame))
        mask = cv2.medianBlur(as_bytes(change > limit), 3)
        mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, disc(size * P["close"] + 1))
        outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        areas = [cv2.contourArea(each) for each in outlines]
        least = max([0.1 * max(areas, default=0), 0.004 * size**2])
        kept = np.zeros_like(mask)
        cv2.drawContours(
            kept, [o for o, a in zip(outlines, areas) if a >= least], -1, 1, cv2.FILLED
        )
        masks[time] = kept & mask
    return masks


WAYS: dict[str, Callable[..., Masks]] = {
    "default": by_empty_scene,
    "luminance": by_luminance,
    "empty frame": by_empty_frame,
    "xor": by_xor,
    "median": by_median,
    "mixture": by_mixture,
}
